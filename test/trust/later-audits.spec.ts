// What an audit makes of receipts, exclusions and closings from before its last run.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ExporterService } from '../../src/audit/exports/exporter.service';
import { digestOf } from '../../src/evidence/receipt';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { SignerService } from '../../src/log/signer.service';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { installClock } from '../support/clock';
import { describeOnPostgres } from '../support/database';
import { repliesOf, useHosts, WINS } from './host';

describeOnPostgres('a later audit', () => {
  const casino = useCasino({}, installClock);
  const openHost = useHosts(casino);
  const reason = 'Case 4711';

  describe('of a server that keeps something out of its logs', () => {
    const exclude = ({ operator }) =>
      operator.post('/players/ada/exclusions', { kind: 'self_exclusion', reason }).then(ok);

    it('is incomplete while sealing is late', async () => {
      const host = await openHost();
      const result = await host.unsealed(async () => {
        await exclude(host);
        await casino.tamper(
          `UPDATE book_queue SET at = at - interval '1 minute' WHERE ${host.mine}`,
        );
        return host.auditor.audit();
      });
      expect(result).toMatchObject({ status: 3, said: expect.stringContaining('has not sealed') });
    });

    it('is incomplete while the sealer has an alarm', async () => {
      const host = await openHost();
      await host.unsealed(async () => {
        await exclude(host);
        await casino.tamper(`UPDATE book_queue SET entry = entry || ' ' WHERE ${host.mine}`);
      });
      const result = await host.auditor.audit();
      expect(result).toMatchObject({ status: 3, said: expect.stringContaining('entry_refused') });
    });

    it('names an exclusion that was taken out of the queue', async () => {
      const host = await openHost();
      await host.unsealed(async () => {
        await exclude(host);
        await casino.tamper(`DELETE FROM book_queue WHERE ${host.mine};
          UPDATE changes SET at = at - interval '1 minute' WHERE ${host.mine}`);
      });
      await (await host.seat()).play();
      expect(await host.auditor.audit()).toMatchObject({
        status: 3,
        unchecked: [{ message: expect.stringContaining('lack the change "excluded" of "ada"') }],
      });
    });
  });

  describe('with old receipts', () => {
    /** `work` gives the receipts. The audit that is returned comes two runs after them. */
    async function afterTwoRuns({ auditor, seat }, work) {
      const receipts = await work();
      for (const run of [1, 2]) {
        await (await seat()).play();
        expect([run, (await auditor.audit()).status]).toEqual([run, 0]);
      }
      return () => auditor.audit('--receipts', auditor.save(receipts));
    }

    it('passes honest ones', async () => {
      const host = await openHost();
      const audit = await afterTwoRuns(host, async () => [
        ...(await repliesOf(await host.seat(WINS))),
        ok(await host.operator.deposit('p', 100)),
      ]);
      expect(await audit()).toMatchObject({
        status: 0,
        rounds: 0,
        receipts: { count: 3, agreed: 3 },
      });
    });

    it('fails a round and a transfer that the logs contradict', async () => {
      const host = await openHost();
      const notary = casino.app.get(SignerService);
      const sign = notary.signReceipt.bind(notary);
      const audit = await afterTwoRuns(host, async () => {
        const [round, deposit] = [
          await (await host.seat()).play(),
          ok(await host.operator.deposit('p', 100)),
        ];
        const reworded = ({ receipt }, from, to) =>
          sign(host.operator.name, receipt.slice(0, receipt.indexOf('\n\n') + 1).replace(from, to));
        return [
          { ...round, currency: 'USD', receipt: reworded(round, ' EUR', ' USD') },
          { ...deposit, amount: 900, receipt: reworded(deposit, 'amount 100', 'amount 900') },
        ];
      });
      expect(await audit()).toMatchObject({
        status: 1,
        discrepancies: [
          { line: 1, message: expect.stringMatching(/for USD; the log has .* for EUR/) },
          {
            line: 2,
            message: expect.stringMatching(/deposit of 9.00 EUR.*the books have a deposit of 1.00/),
          },
        ],
      });
    });

    it('fails a round that was dropped, even if its receipt is of the open round', async () => {
      const host = await openHost();
      const player = await host.seat(WINS);
      const audit = await afterTwoRuns(host, () =>
        host.unsealed(async () => {
          const [open] = await repliesOf(player);
          await host.drop(open);
          return [open];
        }),
      );
      expect(await audit()).toMatchObject({
        status: 1,
        said: expect.stringContaining('denies that it exists'),
      });
    });

    it('takes no round or books from another history', async () => {
      const host = await openHost();
      const { auditor, operator, resigned } = host;
      const audit = await afterTwoRuns(host, async () => [
        await (await host.seat()).play(),
        ok(await operator.deposit('p', 100)),
      ]);
      const { log, books } = await auditor.fetch();
      const exporter = casino.app.get(ExporterService);
      const [rounds, entries] = [
        exporter.export.bind(exporter),
        exporter.exportBooks.bind(exporter),
      ];
      const otherLog = resigned(log, (records) => void (records[1].players[0].playerId = 'other'));
      const otherBooks = resigned(books, (leaves) => void (leaves[0].reason = 'other'));
      jest
        .spyOn(exporter, 'export')
        .mockImplementation(async (asker, query) =>
          query.roundId ? otherLog : rounds(asker, query),
        );
      jest
        .spyOn(exporter, 'exportBooks')
        .mockImplementation(async (asker, query) =>
          query.fromIndex ? entries(asker, query) : otherBooks,
        );

      const { status, failed } = await audit();
      expect([status, failed.toSorted()]).toEqual([1, ['consistency', 'receipts']]);
    });

    it('cannot check one of a round that is still open, and moves on', async () => {
      const { auditor, seat } = await openHost();
      const player = await seat(WINS);
      const open = ok(await player.bet());
      const audit = () => auditor.audit('--receipts', auditor.save([open]));
      expect(await audit()).toMatchObject({
        status: 3,
        verdict: 'incomplete',
        unchecked: [{ check: 'receipts', roundId: open.id }],
        audit: { state: 'moved_on' },
      });
      await player.finish(open);
      expect(await audit()).toMatchObject({ status: 0, receipts: { agreed: 1 } });
    });
  });

  describe('with an excluded player', () => {
    const exclude = async (operator, { playerId }) =>
      ok(await operator.post(`/players/${playerId}/exclusions`, { kind: 'operator', reason }));

    /** Leaves the state as release 1.1.0 wrote it. */
    function forgetExclusions({ state: folder }) {
      const file = join(folder, 'state.json');
      const { state } = JSON.parse(readFileSync(file, 'utf8'));
      delete state.trail.exclusions;
      delete state.trail.grants;
      writeFileSync(file, JSON.stringify({ state, digest: digestOf(nodeHashes, state) }));
    }

    it.each([
      ['this release', () => undefined],
      ['1.1.0', forgetExclusions],
    ])('fails a stake that an edit let through, from a state of %s', async (_, age) => {
      const { auditor, operator, seat, mine } = await openHost();
      const player = await seat();
      await exclude(operator, player);
      expect((await auditor.audit()).status).toBe(0);
      age(auditor);

      await casino.sql(`UPDATE players SET excluded = false WHERE ${mine}`);
      const { id } = await player.play();
      await casino.sql(`UPDATE players SET excluded = true WHERE ${mine}`);
      const failure = { status: 1, discrepancies: [{ check: 'exclusions', roundId: id }] };
      expect(await auditor.verify(await auditor.fetch())).toMatchObject(failure);
      expect(await auditor.audit()).toMatchObject(failure);
    });

    it('passes bets that raced with the exclusion or followed its lifting', async () => {
      const { auditor, operator, seat } = await openHost();
      for (let count = 0; count < 10; count++) {
        const player = await seat(WINS);
        const [bet, { id }] = await Promise.all([player.bet(), exclude(operator, player)]);
        if (bet.status < 300) await player.finish(ok(bet));
        ok(await operator.post(`/players/${player.playerId}/exclusions/${id}/lift`, { reason }));
        await player.play();
      }
      expect(await auditor.audit()).toMatchObject({ status: 0, warnings: [] });
    });
  });

  it.each([
    [
      'all play',
      () => '/operator',
      ({ operator }) => `operators SET status = 'open' WHERE id = '${operator.name}'`,
    ],
    [
      'a table',
      ({ table }) => `/tables/${table.id}`,
      ({ mine }) => `tables SET status = 'open' WHERE ${mine}`,
    ],
  ])('passes a double after %s was closed, and fails a new bet', async (_, pathOf, editOf) => {
    const host = await openHost({ turnSeconds: 600 });
    const { auditor, operator } = host;
    const player = await host.seat('5 9 6 T T');
    const open = ok(await player.bet());
    ok(await operator.patch(pathOf(host), { status: 'closed', reason }));
    await casino.prepared.step('11 seconds');
    ok(await player.act(open, 'double'));
    expect(await auditor.audit()).toMatchObject({ status: 0, rounds: 1, warnings: [] });

    await casino.tamper(`UPDATE ${editOf(host)}`);
    await player.play();
    expect(await auditor.audit()).toMatchObject({ status: 1, failed: ['exclusions'] });
  });
});
