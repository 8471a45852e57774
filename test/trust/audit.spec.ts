import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ExporterService } from '../../src/audit/exports/exporter.service';
import { RecoveryService } from '../../src/ops/recovery/recovery.service';
import { linesIn } from '../support/auditor';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { installClock } from '../support/clock';
import { describeOnPostgres } from '../support/database';
import { freePort } from '../support/ports';
import { ventuno } from '../support/program';
import { useHosts, WINS } from './host';

describeOnPostgres('ventuno audit', () => {
  const casino = useCasino({}, installClock);
  const openHost = useHosts(casino);
  const LONG = { idleSeconds: 86_400 };

  it('fetches only what is new, and goes on from its state at any address', async () => {
    const { auditor, operator, seat, table } = await openHost();
    expect(await auditor.audit()).toMatchObject({ status: 0, rounds: 0, warnings: [] });
    const player = await seat(null, table, LONG);
    for (let count = 0; count < 3; count++) await player.play();
    expect(await auditor.audit()).toMatchObject({
      status: 0,
      rounds: 3,
      audit: { state: 'moved_on' },
    });

    await casino.app.get(RecoveryService).recover(operator.name, 'A drill');
    expect(await auditor.audit()).toMatchObject({
      status: 0,
      rounds: 0,
      warnings: [{ check: 'seeds' }],
    });
    await player.play();
    const { balance } = ok(await operator.withdraw(player.playerId, 100));
    auditor.operator = auditor.operator.on({ url: casino.url.replace('127.0.0.1', '127.1') });
    expect(await auditor.audit()).toMatchObject({
      status: 0,
      rounds: 1,
      filter: { fromIndex: 3 },
      warnings: [],
      books: { coveredRounds: 4, balances: [{ playerId: player.playerId, balance }] },
    });

    const kept = readdirSync(join(auditor.state, 'checkpoints')).sort();
    expect(kept).toHaveLength(8);
    expect(kept[3]).toMatch(/^\d{4}-\d\d-\d\dT.*-rounds.json$/);
    const since = readFileSync(join(auditor.state, 'checkpoints', kept[3]));
    expect(await auditor.verify({ ...(await auditor.fetch()), since })).toMatchObject({
      status: 0,
    });
  });

  it('sees a round dropped between runs, and moves on only when that is accepted', async () => {
    const host = await openHost();
    const { auditor } = host;
    const player = await host.seat();
    await player.play();
    expect((await auditor.audit()).status).toBe(0);
    await host.unsealed(async () => host.drop(await player.play()));
    await player.play();

    for (const run of [1, 2])
      expect([run, await auditor.audit()]).toMatchObject([run, { status: 1, failed: ['gaps'] }]);
    const accepted = await auditor.runAudit('--accept', 'Case 4711');
    expect(accepted).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('recorded as accepted'),
    });
    const [file] = readdirSync(join(auditor.state, 'accepted'));
    expect(JSON.parse(readFileSync(join(auditor.state, 'accepted', file), 'utf8'))).toMatchObject({
      reason: 'Case 4711',
      findings: [{ check: 'gaps' }],
    });
    await player.play();
    expect(await auditor.audit()).toMatchObject({ status: 0, rounds: 1 });
  });

  it('sees a seed that was dealt before its last run', async () => {
    const { auditor, seat } = await openHost();
    const { fairness } = await (await seat()).play();
    expect((await auditor.audit()).status).toBe(0);
    casino.plant(Buffer.from(fairness.serverSeed, 'hex'));
    await (await seat()).play();
    expect(await auditor.audit()).toMatchObject({
      status: 1,
      discrepancies: [{ check: 'uniqueness', field: 'serverSeed' }],
    });
  });

  it('is not put off by a server that skips what was asked for', async () => {
    const { auditor, seat } = await openHost();
    const player = await seat();
    for (let count = 0; count < 2; count++) await player.play();
    const exporter = casino.app.get(ExporterService);
    const honestly = exporter.export.bind(exporter);
    jest.spyOn(exporter, 'export').mockImplementation((asker) => honestly(asker, { fromIndex: 1 }));

    expect(await auditor.audit('--accept', 'Please')).toMatchObject({
      status: 1,
      failed: ['whole'],
      audit: { state: 'unchanged' },
    });
  });

  it('has no word to say of play that went on while it fetched', async () => {
    const { auditor, seat, operator } = await openHost();
    const player = await seat();
    await player.play();
    const books = await operator.read('/audit/books/export');
    jest.spyOn(casino.app.get(ExporterService), 'exportBooks').mockResolvedValueOnce(books);
    await player.play();
    await operator.sealed();

    const quiet = { status: 0, warnings: [] };
    expect(await auditor.audit()).toMatchObject({ ...quiet, books: { coveredRounds: 1 } });
    expect(await auditor.audit()).toMatchObject({ ...quiet, books: { coveredRounds: 2 } });
  });

  it('leaves a round past the last mark for the next run, and fails books that stay behind', async () => {
    await casino.prepared.step('-4 hours');
    const { auditor, seat, table, operator } = await openHost();
    const player = await seat(null, table, LONG);
    const frozen = await operator.read('/audit/books/export');
    jest.spyOn(casino.app.get(ExporterService), 'exportBooks').mockResolvedValue(frozen);
    const playLater = async () => {
      await casino.prepared.step('2 hours');
      await player.play();
      await operator.sealed();
      return auditor.audit();
    };

    expect(await playLater()).toMatchObject({
      status: 3,
      rounds: 1,
      unchecked: [{ check: 'books' }],
    });
    rmSync(auditor.state, { recursive: true });
    expect(await playLater()).toMatchObject({ status: 1, rounds: 2, failed: ['books'] });
  });

  it('holds the reports of closed hours against its own sums', async () => {
    await casino.prepared.step('-4 hours');
    const { auditor, seat, table, operator, mine } = await openHost();
    const player = await seat(WINS, table, LONG);
    await player.play();
    await casino.prepared.step('2 hours');
    const passed = await auditor.audit();
    expect(passed).toMatchObject({
      status: 0,
      checks: expect.arrayContaining([{ name: 'reports', ok: true }]),
    });
    const again = await auditor.audit();
    const hasClosedMore = again.audit.reportsCheckedTo !== passed.audit.reportsCheckedTo;
    expect(again.checks.some(({ name }) => name === 'reports')).toBe(hasClosedMore);

    const { id } = await player.play();
    ok(await operator.withdraw(player.playerId, 700));
    await auditor.fetch();
    await casino.tamper(
      `UPDATE rounds SET paid = paid + 50, wagers = jsonb_set(wagers, '{0,4}', to_jsonb(paid + 50)) WHERE id = '${id}'; UPDATE ledger SET amount = -7, cashier = 7 WHERE ${mine} AND kind = 'withdrawal'`,
    );
    await casino.prepared.step('2 hours');
    expect((await auditor.audit()).discrepancies.map(({ field }) => field)).toEqual([
      'revenue.payouts',
      'revenue.grossGamingRevenue',
      'revenue.mainGameRevenue',
      'revenue.cashRevenue',
      'reconciliation.withdrawals',
      'reconciliation.balanced',
    ]);
  });

  it('names what it cannot use with exit code 2, and fails a server under another key with 1', async () => {
    const { auditor, operator } = await openHost();
    const other = (await openHost()).auditor;
    const audit = ({
      url = casino.url,
      key = auditor.key,
      state = auditor.state,
      apiKey = operator.credential,
    }) => ventuno(['audit', '--url', url, '--state', state, '--key', key], { VENTUNO_KEY: apiKey });
    expect((await audit({})).status).toBe(0);

    for (const [given, cause] of [
      [{ apiKey: '' }, 'VENTUNO_KEY must be set'],
      [{ apiKey: 'vk_unknown' }, 'status 401'],
      [{ key: 'abc' }, '--key is not a verifier key'],
      [{ key: other.key }, 'belongs to the key'],
      [{ url: `http://127.0.0.1:${await freePort()}` }, 'did not answer'],
      [{ url: `${casino.url}/nowhere` }, 'status 404'],
      [{ state: auditor.save('a file') }, 'already exists'],
    ]) {
      expect(await audit(given)).toMatchObject({
        status: 2,
        stdout: '',
        stderr: expect.stringContaining(cause),
      });
    }
    expect(await audit({ apiKey: other.operator.credential })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('FAILED  signature'),
    });
    const file = join(auditor.state, 'state.json');
    writeFileSync(file, readFileSync(file, 'utf8').replace('"rounds":0', '"rounds":5'));
    expect(await audit({})).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('damaged'),
    });
  });

  describe('and a finished round', () => {
    const finish = (operator, { id }) =>
      operator.post(`/rounds/${id}/finish`, { reason: 'Abandoned' });

    it('waits for ten idle minutes, is on the record and priced, and is no early timeout', async () => {
      const { auditor, operator, seat, table } = await openHost();
      const player = await seat('5 9 6 T T', table, LONG);
      const round = ok(await player.bet());
      await casino.prepared.step('9 minutes');
      const early = await finish(operator, round);
      expect([verdict(early), Number(early.headers['retry-after']) <= 60]).toEqual([
        '409 not_idle',
        true,
      ]);
      await casino.prepared.step('1 minute');
      expect(verdict(await finish(operator.auditor, round))).toBe('403 forbidden');

      const { record, finish: note } = ok(await finish(operator, round));
      expect(note).toMatchObject({ fromSeq: round.events.length, reason: 'Abandoned' });
      expect(record).toMatchObject({ status: 'settled', void: null, players: [{ paid: 0 }] });
      expect(record.events.find(({ by }) => by)).toMatchObject({ action: 'stand', by: 'timeout' });
      expect(ok(await finish(operator, round)).record).toEqual(record);
      expect(await operator.all('/audit/changes', { subject: 'round' })).toMatchObject([
        { action: 'finished', subjectId: round.id, reason: 'Abandoned', keyId: expect.any(String) },
      ]);
      const ownData = linesIn(await operator.read(`/audit/players/${player.playerId}/export`));
      expect(ownData.find(({ type }) => type === 'round').data.finishReason).toBe('Abandoned');
      const price = { roundId: round.id, wouldHaveStaked: 200, wouldHavePaid: 400, houseGain: 300 };
      expect((await operator.read('/audit/reports/revenue')).real).toMatchObject({
        finishes: [{ ...price, paid: 0 }],
        voids: [],
      });
      expect(await auditor.audit()).toMatchObject({
        status: 0,
        warnings: [],
        audit: { priced: [{ ...price, how: 'finished' }] },
      });
      const { url } = ok(await operator.post(`/rounds/${round.id}/links`, { reason: 'A dispute' }));
      const document = ok(await operator.post('/round-document', { token: url.split('#')[1] }));
      for (const view of [document.round, ...(await player.all('/rounds'))])
        expect(view.finishedFromSeq).toBe(note.fromSeq);
      const verified = await auditor.verify(await auditor.fetch(), '--round', round.id);
      expect(verified.round.history).toEqual(
        expect.arrayContaining([
          expect.stringContaining('Seat 1 stands (staff finished the round)'),
          `  Finished by key ${note.keyId}: "Abandoned"`,
        ]),
      );
    });

    it('may be a shared one that was never dealt, but not one that has ended', async () => {
      const { auditor, operator, seat, table } = await openHost({
        mode: 'shared',
        bettingSeconds: 3600,
        maxSeatsPerPlayer: 2,
      });
      const player = await seat(null, table, LONG);
      const bets = { bets: [{ amount: 100 }, { amount: 100 }] };
      const round = ok(await player.bet(bets));
      await casino.prepared.step('10 minutes');
      expect(ok(await finish(operator, round)).record.status).toBe('settled');

      const voided = ok(await player.bet(bets));
      ok(await operator.post(`/rounds/${voided.id}/void`, { reason: 'A fault' }));
      expect(verdict(await finish(operator, voided))).toBe('409 round_over');
      expect(verdict(await finish(operator, { id: player.session.id }))).toBe('404 not_found');
      expect(
        (await operator.all('/audit/changes', { subject: 'round' })).map(({ action }) => action),
      ).toEqual(['voided', 'finished']);
      expect(await operator.read('/audit/reports/voids.csv')).toMatch(
        /wouldHaveStaked,wouldHavePaid,houseGain,keyName,.*\r\n.*A fault,\d+,\d+,-?\d+/,
      );
      expect(await auditor.verify(await auditor.fetch())).toMatchObject({
        status: 0,
        warnings: [],
      });
    });
  });

  it('only warns of a timeout that a clock stepping back made look early', async () => {
    const { auditor, seat, table } = await openHost({ turnSeconds: 2 });
    const player = await seat(WINS, table, LONG);
    await casino.prepared.step('-1 hour');
    const { id } = ok(await player.bet());
    await eventually(async () => (await player.read(`/rounds/${id}`)).endedAt);
    await casino.prepared.step('1 hour');
    const files = await auditor.fetch();

    expect(linesIn(files.log)).toHaveLength(2);
    expect(await auditor.verify(files)).toMatchObject({
      status: 0,
      said: expect.stringContaining('the clock had stepped back'),
    });
  });
});
