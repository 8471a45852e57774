import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { Auditor, linesIn } from '../support/auditor';
import { Client, eventually, ok, Operator, verdict } from '../support/client';
import { describeWithPostgresTools, freshDatabase } from '../support/database';
import { fixture, restoreFixture } from '../support/dumps';
import { settingsFor, spawnServer, ventuno } from '../support/program';

describe.each(readdirSync(fixture()).filter((name) => /^\d/.test(name)))(
  'what release %s stored',
  (version) => {
    const file = (name) => fixture(version, name);
    const [header, ...lines] = linesIn(readFileSync(file('export.ndjson'), 'utf8'));
    const facts = JSON.parse(readFileSync(file('facts.json'), 'utf8'));
    // 1.0.0 had no books, receipts or audits.
    const kept = ['books', 'receipts'].filter((name) => existsSync(file(`${name}.ndjson`)));

    it(`verifies as an export, with ${kept.join(' and ') || 'nothing else'}`, async () => {
      const result = await ventuno([
        'verify',
        file('export.ndjson'),
        '--key',
        header.checkpoint.verifierKey,
        '--json',
        ...kept.flatMap((name) => [`--${name}`, file(`${name}.ndjson`)]),
      ]);
      expect(JSON.parse(result.stdout)).toMatchObject({
        verdict: 'verified',
        authenticated: true,
        rounds: lines.length,
        ...Object.fromEntries(kept.map((name) => [name, expect.any(Object)])),
      });
    });

    describeWithPostgresTools('as a database', () => {
      let database, server, operator;

      beforeAll(async () => {
        database = await freshDatabase();
        restoreFixture(version, database.url);
        const env = settingsFor(database.url);
        expect(await ventuno(['recover', '--nothing-lost'], env)).toMatchObject({ status: 0 });
        server = await spawnServer(env);
        operator = new Operator(server.url, facts.operatorKey);
      });

      afterAll(async () => {
        await server.stop();
        await database.drop();
      });

      it('gives the same records, each of which replays', async () => {
        for (const { record } of lines) {
          expect((await operator.read(`/audit/rounds/${record.id}`)).record).toEqual(record);
          expect(await operator.replay(record.id)).toMatchObject({ verified: true, sealed: true });
        }
      });

      if (facts.replies)
        it('gives the same set-up, grants and exclusions', async () => {
          for (const [path, reply] of Object.entries(facts.replies))
            expect({ [path]: await operator.read(path) }).toMatchObject({ [path]: reply });
          const { logo } = await operator.read('/themes/aurora');
          const image = Buffer.from(await (await fetch(logo)).arrayBuffer());
          expect(image).toEqual(readFileSync(fixture('clear.webp')));
        });

      if (facts.partner)
        it('opens the secrets of a partner’s webhook and wallet, and keeps the owed credit', async () => {
          const { key, operatorId, webhookId, owedCreditId } = facts.partner;
          const at = new Operator(server.url, key).at(operatorId);
          expect(ok(await at.post(`/webhooks/${webhookId}/enable`)).status).toBe('enabled');
          expect(ok(await at.post(`/wallet-calls/${owedCreditId}/retry`))).toMatchObject({
            status: 'pending',
            lastError: 'a refused connection',
          });
          expect((await at.read('/audit/reports/reconciliation')).balanced).toBe(true);
        });

      if (facts.link)
        it('knows the link to a round’s document, even after its end', async () => {
          const { token, expiresAt } = facts.link;
          const reply = await new Client(server.url).post('/round-document', { token });
          expect(verdict(reply)).toBe(
            Date.now() < Date.parse(expiresAt) ? '200' : '410 link_expired',
          );
        });

      it('gives each session the totals of its rounds', async () => {
        const parts = lines.flatMap(({ record }) =>
          record.status === 'settled' ? record.players : [],
        );
        const sessionIds = new Set(parts.map(({ sessionId }) => sessionId));
        expect(sessionIds.size).toBeGreaterThan(0);
        for (const id of sessionIds) {
          const own = parts.filter(({ sessionId }) => sessionId === id);
          const sum = (field) => own.reduce((total, part) => total + part[field], 0);
          expect((await operator.read(`/sessions/${id}`)).totals).toEqual({
            rounds: own.length,
            staked: sum('staked'),
            paid: sum('paid'),
          });
        }
      });

      it('finishes its open round and deals on, extending the same log', async () => {
        const { record } = await operator.read(`/audit/rounds/${facts.openRoundId}`);
        const player = await operator.seat(
          { id: record.tableId },
          { playerId: record.players[0].playerId, balance: 0 },
        );
        // A deadline that has lapsed by now is renewed as after any outage.
        const open = await eventually(() =>
          player
            .read(`/rounds/${record.id}`)
            .then((round) => Date.parse(round.turn.deadline) > Date.now() && round),
        );
        expect(await operator.read('/audit/reports/reconciliation')).toMatchObject(facts.books);

        const rounds = [await player.finish(open), await player.play()];
        expect(await operator.sealed()).toMatchObject({
          size: lines.length + 2,
          verifierKey: header.checkpoint.verifierKey,
        });
        for (const { id } of rounds)
          expect(await operator.replay(id)).toMatchObject({ verified: true });
      });

      it('passes an audit, which goes on from the auditor’s folder if there was one', async () => {
        const auditor = await Auditor.of(operator);
        const isKept = existsSync(file('audit-state'));
        if (isKept) cpSync(file('audit-state'), auditor.state, { recursive: true });
        const receipts = kept.includes('receipts') ? ['--receipts', file('receipts.ndjson')] : [];
        const result = await auditor.audit(...receipts).finally(() => auditor.remove());
        expect(result).toMatchObject({ status: 0, discrepancies: [] });
        expect(result.rounds).toBe(result.checkpoint.size - (isKept ? lines.length : 0));
      });
    });
  },
);
