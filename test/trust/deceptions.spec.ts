import { KeysService } from '../../src/operators/keys/keys.service';
import { ExporterService } from '../../src/audit/exports/exporter.service';
import { SealerService } from '../../src/log/sealer/sealer.service';
import { ROLE_SCOPES } from '../../src/operators/keys/scopes';
import { RecoveryService } from '../../src/ops/recovery/recovery.service';
import { BooksService } from '../../src/log/books.service';
import { partFrom } from '../evidence/sample-log';
import { linesIn, ndjson } from '../support/auditor';
import { useCasino } from '../support/casino';
import { ok, Operator } from '../support/client';
import { describeOnPostgres } from '../support/database';
import { repliesOf, useHosts, WINS } from './host';

describeOnPostgres('a host who holds the secret', () => {
  const casino = useCasino();
  const openHost = useHosts(casino);

  describe('deletes a payout of €1,000 before it is sealed', () => {
    async function dropping() {
      const host = await openHost({ maxBet: 50_000 });
      const player = await host.seat('T T 9 T', host.table, { balance: 100_000 });
      casino.stack(host.table, WINS);
      const honest = await repliesOf(player);
      const dropped = await host.unsealed(async () => {
        const replies = await repliesOf(player, 50_000);
        await host.drop(replies[0]);
        return replies;
      });
      return { ...host, player, honest, dropped };
    }

    it('and the player’s receipt shows it, though it was the last round', async () => {
      const { auditor, honest, dropped, seat } = await dropping();
      await (await seat()).play();
      const { log } = await auditor.fetch();

      expect(await auditor.verify({ log, receipts: honest })).toMatchObject({ status: 0 });
      const { status, stdout } = await auditor.run({ log, receipts: [...honest, ...dropped] });
      expect(status).toBe(1);
      expect(stdout).toContain(
        `Receipts, line 4, round ${dropped[0].id} [receipts] the player saw 500.00 EUR staked and 1000.00 EUR paid; the log has no such round`,
      );
    });

    it('and the gap shows it without any receipt, even behind a false recovery', async () => {
      const { auditor, operator, player, dropped } = await dropping();
      await casino.app.get(RecoveryService).recover(operator.name, 'A restore, honestly');
      const { id } = await player.play();
      const { log, books } = await auditor.fetch();

      expect(await auditor.verify({ log })).toMatchObject({
        status: 0,
        warnings: [{ check: 'gaps', roundId: id }],
      });
      const result = await auditor.verify({ log, books });
      expect(result).toMatchObject({
        status: 1,
        failed: ['gaps'],
        discrepancies: [{ roundId: id }],
        warnings: [{ check: 'seeds' }],
      });
      expect(result.said).toContain(`committed to ${dropped[0].fairness.serverSeedHash}`);
      const open = await auditor.verify({ log, receipts: dropped.slice(0, 1) });
      expect(open).toMatchObject({
        status: 1,
        said: expect.stringContaining(`their later round ${id}`),
      });
    });
  });

  it('drops a round after one audit, and the next holds the receipt against it', async () => {
    const host = await openHost();
    const player = await host.seat();
    await player.play();
    expect((await host.auditor.audit()).status).toBe(0);
    const dropped = await host.unsealed(async () => {
      const round = await player.play();
      await host.drop(round);
      return round;
    });
    await (await host.seat()).play();

    expect(await host.auditor.audit('--receipts', host.auditor.save([dropped]))).toMatchObject({
      status: 1,
      failed: ['receipts'],
    });
    const [header, ...lines] = linesIn((await host.auditor.fetch()).log);
    const log = [{ ...header, filter: { fromIndex: 0 } }, ...lines];
    expect(await host.auditor.verify({ log, receipts: [dropped] })).toMatchObject({
      status: 1,
      failed: ['receipts'],
    });
  });

  it('drops a round, and can hide the gap neither in a loop nor behind an edited commitment', async () => {
    const host = await openHost();
    const { auditor, resigned } = host;
    const player = await host.seat();
    const first = await player.play();
    await host.unsealed(async () => host.drop(await player.play()));
    await casino.sql(
      `UPDATE places SET version = version + 1, next_server_seed_hash = '\\x${first.fairness.nextServerSeedHash}' WHERE ${host.mine}`,
    );
    const { id, fairness } = await player.play();
    const files = await auditor.fetch();
    expect(await auditor.verify(files)).toMatchObject({ status: 1, failed: ['gaps'] });

    for (const next of [fairness.serverSeedHash, first.fairness.serverSeedHash]) {
      const log = resigned(files.log, ([, last]) => void (last.nextServerSeedHash = next));
      expect((await auditor.verify({ log })).warnings).toMatchObject([
        { check: 'gaps', roundId: id },
      ]);
    }
  });

  it('sends the auditor an older log, or altered books, which cannot be accepted', async () => {
    const { auditor, seat } = await openHost();
    const player = await seat();
    const older = await auditor.fetch();
    await player.play();
    const exporter = casino.app.get(ExporterService);
    const refused = { status: 1, audit: { state: 'unchanged' } };
    jest.spyOn(exporter, 'export').mockResolvedValueOnce(older.log);
    expect(await auditor.audit('--accept', 'Please')).toMatchObject({
      ...refused,
      failed: ['whole'],
    });

    const { books } = await auditor.fetch();
    jest
      .spyOn(exporter, 'exportBooks')
      .mockResolvedValueOnce(books.replaceAll(':10000,', ':1000,'));
    expect(await auditor.audit('--accept', 'Please')).toMatchObject(refused);
  });

  it('shows the auditor its true checkpoints, and then sends a log with another past', async () => {
    const { auditor, seat, resigned } = await openHost();
    await (await seat()).play();
    expect((await auditor.audit()).status).toBe(0);
    const { log, books } = await auditor.fetch();
    const exporter = casino.app.get(ExporterService);
    for (const [method, honest, file] of [
      ['export', log, undefined],
      ['exportBooks', books, 'books'],
    ]) {
      const other = linesIn(resigned(honest, ([leaf]) => void (leaf.note = 'another')));
      const tail = ndjson(partFrom(other, other.length - 1));
      jest.spyOn(exporter, method).mockResolvedValueOnce(tail);
      const { discrepancies, audit } = await auditor.audit('--accept', 'Please');
      const forks = discrepancies.filter(({ check }) => check === 'consistency');
      expect([forks.map((each) => each.file), audit.state]).toEqual([[file], 'unchanged']);
    }
  });

  it('undoes a hit, and the receipt says what the player saw', async () => {
    const { auditor, seat } = await openHost();
    const player = await seat('5 T 6 T 9');
    const dealt = ok(await player.bet());
    const [row] = await casino.sql(
      'SELECT to_json(p)::text AS json FROM places p WHERE round_id = $1',
      [dealt.id],
    );
    const wound = jest.spyOn(casino.app.get(SealerService), 'seal').mockResolvedValue([]);
    const hit = ok(await player.act(dealt, 'hit'));
    await casino.tamper(`
      UPDATE wallets w SET balance = balance - e.amount, in_play = 100, entries = entries - 1 FROM ledger e
      WHERE w.key = e.wallet_key AND e.round_id = '${dealt.id}' AND kind = 'payout';
      DELETE FROM ledger WHERE round_id = '${dealt.id}' AND kind = 'payout';
      DELETE FROM rounds WHERE id = '${dealt.id}'; DELETE FROM seal_queue; DELETE FROM player_rounds WHERE round_id = '${dealt.id}';
      DELETE FROM places WHERE player_id = '${player.playerId}';
      INSERT INTO places SELECT * FROM json_populate_record(NULL::places, '${row.json}')`);
    wound.mockRestore();
    ok(await player.act(dealt, 'stand'));
    const files = await auditor.fetch();

    expect(await auditor.verify(files)).toMatchObject({ status: 0 });
    const result = await auditor.verify({ ...files, receipts: [dealt, hit] });
    expect(result).toMatchObject({ status: 1, failed: ['receipts'], receipts: { agreed: 1 } });
    expect(result.said).toMatch(
      /the player saw "Seat 1 hits".*2.00 EUR paid; the log has "Seat 1 stands".*0.00 EUR paid/,
    );
  });

  it('cuts a deposit by €90,000 in the ledger and the books, and the cashier’s receipt shows it', async () => {
    const { auditor, operator, mine } = await openHost();
    const books = casino.app.get(BooksService);
    const write = books.write.bind(books);
    jest.spyOn(books, 'write').mockImplementation((tx, id, entries) =>
      write(
        tx,
        id,
        entries.map((entry) =>
          entry.type === 'transfer' ? { ...entry, amount: 10 ** 6, balance: 10 ** 6 } : entry,
        ),
      ),
    );
    const deposit = ok(await operator.deposit('p', 10 ** 7));
    await casino.tamper(
      `UPDATE ledger SET amount = 1e6, cashier = -1e6, balance_after = 1e6 WHERE ${mine}; UPDATE wallets SET balance = 1e6 WHERE ${mine}`,
    );
    const files = await auditor.fetch();

    expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(true);
    const result = await auditor.verify({ ...files, receipts: [deposit] });
    expect(result).toMatchObject({ status: 1, failed: ['receipts'] });
    expect(result.said).toMatch(
      /told of a deposit of 100000.00 EUR.*the books have a deposit of 10000.00 EUR/,
    );
  });

  it('leaves a deposit out of the books, and the receipt and the balances show it', async () => {
    const { auditor, operator, table, resigned } = await openHost();
    const deposit = ok(await operator.deposit('p', 500));
    await (await operator.seat(table, { playerId: 'p', balance: 0 })).play();
    ok(await operator.deposit('p', 1));
    const { log, books } = await auditor.fetch();
    const later = new Date(Date.now() + 3000).toISOString();
    const without = resigned(books, (entries) =>
      entries
        .filter(({ id }) => id !== deposit.id)
        .map((entry) => (entry.type === 'rounds' ? { ...entry, at: later } : entry)),
    );

    const result = await auditor.verify({ log, books: without, receipts: [deposit] });
    expect(result).toMatchObject({ status: 1, failed: ['balances', 'receipts'] });
    expect(result.said).toContain('the books have no such transfer');
  });

  it('disowns a receipt by retiring the key that it still uses, and both show', async () => {
    const { auditor, operator, resigned } = await openHost();
    const deposit = ok(await operator.deposit('p', 500));
    await operator.createTable();
    const { log, books } = await auditor.fetch();
    const after = { retiredKey: auditor.key, verifierKey: auditor.key, rounds: 0, books: 0 };
    const disowning = resigned(books, (entries) =>
      entries.map((entry) => {
        if (entry.type === 'change') return { ...entry, action: 'signing_key_replaced', after };
        return entry.id === deposit.id ? { ...entry, amount: 5, balance: 5 } : entry;
      }),
    );
    expect(await auditor.verify({ log, books: disowning, receipts: [deposit] })).toMatchObject({
      status: 1,
      failed: ['signature', 'receipts'],
    });
  });

  it('takes money from a balance, and the next transfer shows it', async () => {
    const { auditor, operator, seat, mine } = await openHost();
    const player = await seat(WINS);
    await player.play();
    await casino.tamper(`UPDATE wallets SET balance = balance - 5000 WHERE ${mine}`);
    ok(await operator.withdraw(player.playerId, 100));
    ok(await operator.withdraw(player.playerId, 100));

    expect(await auditor.verify(await auditor.fetch())).toMatchObject({
      status: 1,
      discrepancies: [{ check: 'balances', file: 'books', expected: 10_000, stored: 5000 }],
    });
  });

  it('shows two auditors two logs of one size, and the witness cosigns only one', async () => {
    const { auditor, seat, addWitness, submit, resigned } = await openHost();
    const witness = await addWitness();
    await (await seat()).play();
    await submit();
    const { log } = await auditor.fetch({ witnessed: true });
    const other = resigned(log, ([record]) => void (record.players[0].playerId = 'someone else'));
    const [header, line] = linesIn(other);
    header.checkpoint.note += /— witness.*\n/.exec(linesIn(log)[0].checkpoint.note)[0];

    expect(await auditor.verify({ log: other })).toMatchObject({ status: 0 });
    expect(await auditor.verify({ log }, '--witness', witness.key)).toMatchObject({ status: 0 });
    for (const shown of [other, [header, line]]) {
      expect(await auditor.verify({ log: shown }, '--witness', witness.key)).toMatchObject({
        status: 1,
        failed: ['witnesses'],
      });
    }
  });

  it('passes a partial export without its voids for the whole log', async () => {
    const { auditor, operator, seat } = await openHost();
    const player = await seat(WINS);
    ok(await operator.post(`/rounds/${ok(await player.bet()).id}/void`, { reason: 'A fault' }));
    await player.play();
    const [header, , settled] = linesIn((await auditor.fetch({ from: '1970-01-01' })).log);
    const log = ndjson([{ ...header, count: 1 }, settled]);

    expect(await auditor.verify({ log })).toMatchObject({ status: 0, partial: true });
    expect(await auditor.verify({ log }, '--whole')).toMatchObject({
      status: 1,
      failed: ['whole'],
    });
    const unlabelled = ndjson([{ ...header, count: 1, filter: {} }, settled]);
    expect(await auditor.verify({ log: unlabelled }, '--whole')).toMatchObject({
      status: 1,
      failed: ['lines', 'log'],
    });
  });

  it('voids 33 hands of twenty, and the report and the audit name the key', async () => {
    const { auditor, operator, table, seat } = await openHost();
    const honest = new Operator(
      casino.url,
      await casino.app.get(KeysService).create(operator.name, { scopes: ROLE_SCOPES.operator }),
    );
    // Seeds that are searched for in a fixed order, so the rest of each shoe is as it falls.
    const voidEach = async (by, hands) => {
      const player = await seat(hands[0], table, { balance: 10 ** 6 });
      for (const next of [...hands.slice(1), '?']) {
        casino.stack(table, next);
        const round = ok(await player.bet());
        if (round.turn) ok(await by.post(`/rounds/${round.id}/void`, { reason: 'Stuck' }));
      }
    };
    await voidEach(operator, Array(33).fill('T ? T'));
    await voidEach(honest, Array(33).fill('? ? ?'));

    const { voids, voidsByKey } = (await operator.read('/audit/reports/revenue')).real;
    const [{ keyId }] = voids;
    expect(voidsByKey).toMatchObject([
      { keyId, voids: 33, favoursHouse: true },
      { favoursHouse: false },
    ]);
    const result = await auditor.audit();
    expect(result.warnings).toEqual([
      {
        check: 'voids',
        roundId: null,
        message: expect.stringContaining(`key ${keyId} favour the house: its 33`),
      },
    ]);
    expect(result.audit.priced.map(({ houseGain }) => houseGain)).toEqual(
      voids.map(({ houseGain }) => houseGain),
    );
  });

  it('forks the log, and the second audit fails as the first did', async () => {
    const { auditor, seat, backUp } = await openHost();
    const player = await seat();
    await player.play();
    const restore = await backUp();
    await player.play();
    expect(await auditor.audit()).toMatchObject({ status: 0 });
    await restore();
    const forked = { status: 1, failed: ['consistency'], audit: { state: 'unchanged' } };

    expect(await auditor.audit()).toMatchObject({
      ...forked,
      said: expect.stringContaining("at least the kept checkpoint's 2"),
    });
    for (let more = 0; more < 3; more++) await player.play(200);
    await auditor.fetch();
    expect(await auditor.audit()).toMatchObject(forked);
    expect(await auditor.audit()).toMatchObject(forked);

    expect(await auditor.audit('--accept', 'A restore')).toMatchObject({
      ...forked,
      rounds: 4,
      audit: { state: 'accepted' },
    });
    expect(await auditor.audit()).toMatchObject({ status: 0, rounds: 0 });
  });

  it('deals by other terms, or calls time early, and the books do not explain it', async () => {
    const { auditor, seat, resigned } = await openHost();
    await (await seat(WINS)).play();
    const files = await auditor.fetch();
    const rewritten = (change) => {
      const log = resigned(files.log, ([record]) => void change(record));
      const { rootHash } = linesIn(log)[0].checkpoint;
      return {
        log,
        books: resigned(files.books, (entries) =>
          entries.map((entry) => (entry.size === 1 ? { ...entry, rootHash } : entry)),
        ),
      };
    };
    const timedOut = rewritten(({ events }) => {
      const stand = events.find(({ by }) => by);
      delete Object.assign(stand, { by: 'timeout' }).sessionId;
    });
    const rigged = rewritten(({ rules }) => (rules.blackjackPays = '1:1'));

    expect(await auditor.verify({ log: timedOut.log })).toMatchObject({
      status: 0,
      warnings: [{ check: 'clocks' }],
    });
    expect(await auditor.verify(timedOut)).toMatchObject({ status: 1, failed: ['clocks'] });
    const [, { record }] = linesIn(timedOut.log);
    const finish = {
      type: 'change',
      at: record.endedAt,
      id: 'c',
      subject: 'round',
      subjectId: record.id,
      action: 'finished',
      keyId: null,
      reason: null,
      before: null,
      after: { fromSeq: 0 },
    };
    const books = resigned(timedOut.books, (entries) => [finish, ...entries]);
    expect(await auditor.verify({ ...timedOut, books })).toMatchObject({
      status: 1,
      failed: ['clocks'],
    });
    expect(await auditor.verify(rigged)).toMatchObject({ status: 1, failed: ['terms'] });
    expect((await auditor.verify({ ...rigged, books: files.books })).failed).toContain('books');
  });

  it.each([
    [
      'an upgrade that is yet to come',
      (entries) => [{ type: 'upgrade', at: '2099-01-01T00:00:00.000Z', size: 0 }, ...entries],
    ],
    [
      'a late upgrade',
      (entries) => [...entries, { type: 'upgrade', at: '2999-01-01T00:00:00.000Z', size: 0 }],
    ],
    [
      'a wallet that was never connected',
      (entries) => [
        { type: 'wallet_use', at: entries[0].at, fromIndex: 0, outside: true },
        ...entries,
      ],
    ],
    [
      'a transfer of no amount',
      (entries) => entries.map((entry) => ({ ...entry, amount: undefined })),
    ],
  ])('writes %s into the books', async (_, change) => {
    const { auditor, seat, resigned } = await openHost();
    await (await seat()).play();
    const { log, books } = await auditor.fetch();
    expect((await auditor.verify({ log, books: resigned(books, change) })).failed).toContain(
      'books',
    );
  });
});
