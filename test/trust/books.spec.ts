import { readFileSync } from 'node:fs';
import { byHost } from '../../src/operators/auth/caller';
import { LogFaultsService } from '../../src/ops/health/log-faults.service';
import { ConnectionsService } from '../../src/wallet/external/connections.service';
import { useSite } from '../deploy/support';
import { boldly } from '../deploy/workload';
import { roundOffering } from '../faults/house';
import { Auditor, linesIn } from '../support/auditor';
import { useCasino } from '../support/casino';
import { eventually, ok, Operator, verdict } from '../support/client';
import { describeOnPostgres, describeWithPostgresTools } from '../support/database';
import { fixture, restoreFixture } from '../support/dumps';
import { query } from '../support/postgres';
import { useHosts, WINS } from './host';
import { openNote } from './witness';

describeOnPostgres('the books', () => {
  const casino = useCasino();
  const site = useSite();
  const openHost = useHosts(casino);
  const health = async () =>
    (await casino.anyone.read('/health/ready')).checks.find(({ name }) => name === 'log').ok;

  it('hold every transfer, table version and change, and no leaf for each round', async () => {
    const { auditor, operator, table, seat } = await openHost();
    const player = await seat();
    ok(await operator.patch(`/tables/${table.id}`, { maxBet: 500, reason: 'Ünder “review”' }));
    for (const key of ['once', 'once']) ok(await operator.withdraw(player.playerId, 1, { key }));
    expect(verdict(await operator.withdraw(player.playerId, 10 ** 9))).toBe(
      '422 insufficient_funds',
    );
    const before = await auditor.entries();
    for (let count = 0; count < 12; count++) await player.play();

    expect((await auditor.entries()).slice(before.length)).toMatchObject([
      { type: 'rounds', size: 12 },
    ]);
    const changes = (await operator.all('/audit/changes')).map((change) => ({
      type: 'change',
      ...change,
      // The books have it in the entry that made the key.
      keyName: undefined,
    }));
    expect(await auditor.entries('change')).toEqual(changes.reverse());
    expect(await auditor.entries('transfer')).toMatchObject([
      { kind: 'deposit', balance: 10_000 },
      { kind: 'withdrawal', balance: 9999 },
    ]);
    expect(await auditor.entries('table_version')).toMatchObject([
      { version: 1 },
      { version: 2, terms: { maxBet: 500 } },
    ]);
    const { note, verifierKey } = await operator.read('/audit/books/checkpoint');
    expect([verifierKey, openNote(note, auditor.key).split('\n')[0]]).toEqual([
      auditor.key,
      `ventuno/${operator.name}/books`,
    ]);
  });

  it('give each built-in balance, through transfers in mid-play and a time on an outside wallet', async () => {
    const { auditor, operator, table, seat } = await openHost();
    const wallet = await site.wallet();
    const playerId = 'p';
    const tables = [
      table,
      await operator.createTable(),
      await operator.createTable({ currency: 'FUN' }),
    ];
    const sessions = [];
    for (const at of tables) sessions.push(await seat(null, at, { playerId, balance: 10 ** 6 }));
    const play = async (player) => {
      for (let count = 0; count < 15; count++) await player.play(100, boldly);
    };
    const transfer = async () => {
      for (let count = 0; count < 30; count++)
        ok(await operator[count % 2 ? 'deposit' : 'withdraw'](playerId, 7));
    };
    await Promise.all([...sessions.map(play), transfer()]);

    const connections = casino.app.get(ConnectionsService);
    const builtIn = await roundOffering(sessions[0], 'stand');
    await connections.connect(byHost(operator.name), wallet.url, {});
    await Promise.all(sessions.slice(1).map(play));
    const outside = await roundOffering(sessions[1], 'stand');
    await sessions[0].finish(builtIn);
    await connections.disconnect(byHost(operator.name));
    ok(await operator.deposit(playerId, 1));
    await sessions[1].finish(outside);
    await play(sessions[0]);

    const result = await auditor.verify(await auditor.fetch());
    expect(result).toMatchObject({ status: 0, warnings: [] });
    expect(result.books.balances).toEqual([
      { playerId, currency: 'EUR', balance: (await operator.wallet(playerId)).balance },
      { playerId, currency: 'FUN', balance: (await operator.wallet(playerId, 'FUN')).balance },
    ]);
    // The stake that was open at the last deposit had come from outside.
    expect((await auditor.entries('transfer')).at(-1)).toMatchObject({ amount: 1, inPlay: 0 });
    expect((await auditor.entries('wallet_use')).length).toBeLessThanOrEqual(4);
  });

  it('state with a transfer what its player has staked in open rounds', async () => {
    const { auditor, operator, seat } = await openHost();
    const player = await seat(WINS);
    ok(await player.bet(300));
    ok(await operator.deposit(player.playerId, 1));
    expect((await auditor.entries('transfer')).at(-1)).toMatchObject({
      balance: 9701,
      inPlay: 300,
    });
  });

  it('are held against the rounds only as far as both logs go', async () => {
    const { auditor, operator, seat } = await openHost();
    const player = await seat(WINS);
    await player.play();
    const first = await auditor.fetch();
    ok(await operator.withdraw(player.playerId, 10_000));
    await player.play();
    const second = await auditor.fetch();
    const books = { coveredRounds: 1, balances: [{ balance: 10_100 }] };

    expect(await auditor.verify({ ...first, books: second.books })).toMatchObject({
      status: 0,
      books,
      warnings: [{ check: 'books' }],
    });
    expect(await auditor.verify({ ...second, books: first.books })).toMatchObject({
      status: 3,
      books,
      unchecked: [{ check: 'books' }],
    });
    for (const query of [{ fromIndex: 1 }, { fromIndex: 1, playerId: player.playerId }]) {
      expect(await auditor.verify(await auditor.fetch(query))).toMatchObject({
        status: 0,
        rounds: 1,
        partial: true,
        books: { balances: null },
      });
    }
    const [header] = linesIn((await auditor.fetch({ fromIndex: 1 })).log);
    expect((await auditor.verify({ log: [{ ...header, count: 0 }] })).failed).toEqual([
      'lines',
      'log',
    ]);
    expect(verdict(await operator.get('/audit/export?fromIndex=3'))).toBe('409 not_sealed');
  });

  it('take no entry that was edited or queued again, until the host has seen to it', async () => {
    const { auditor, operator, unsealed, mine } = await openHost();
    const [queued] = await unsealed(async () => {
      for (const amount of [100, 200]) ok(await operator.deposit('p', amount));
      await casino.sql(
        `UPDATE book_queue SET entry = replace(entry, '"amount":200', '"amount":2') WHERE ${mine}`,
      );
      return casino.sql(`SELECT id, entry, mac FROM book_queue WHERE ${mine} ORDER BY turn`);
    });
    await auditor.fetch();
    await casino.sql(
      'INSERT INTO book_queue (id, operator_id, at, entry, mac) VALUES ($1, $2, now(), $3, $4)',
      [queued.id, operator.name, queued.entry, queued.mac],
    );

    expect(await auditor.entries('transfer')).toMatchObject([{ amount: 100 }]);
    expect(await health()).toBe(false);
    const faults = casino.app.get(LogFaultsService);
    for (const { id } of await faults.list()) await faults.acknowledge(id, 'Case 4711');
    expect(await health()).toBe(true);
  });

  it('are refused edits, and stop both logs when their tree is edited', async () => {
    const { auditor, operator, seat, mine } = await openHost();
    const player = await seat();
    await auditor.fetch();
    await expect(casino.sql('DELETE FROM book_leaves')).rejects.toThrow('append-only');
    const flip = () =>
      casino.tamper(
        `UPDATE book_checkpoints SET root_hash = set_byte(root_hash, 0, 255 - get_byte(root_hash, 0)) WHERE ${mine}`,
      );
    await flip();
    await player.play();

    await eventually(async () => !(await health()));
    expect((await operator.read('/audit/checkpoint')).size).toBe(0);
    await flip();
    await operator.sealed();
    expect(await health()).toBe(true);
  });
});

describeWithPostgresTools('the books of an upgraded database', () => {
  const site = useSite();

  it.each(['1.0.0', 'in-flight-1.0.0'])(
    'begin with what %s had stored, and raise no alarm',
    async (name) => {
      const env = await site.database();
      restoreFixture(name, env.DATABASE_URL);
      const facts = JSON.parse(readFileSync(fixture(name, 'facts.json'), 'utf8'));
      const server = await site.server(env);
      const operator = new Operator(server.url, facts.operatorKey);
      const auditor = await Auditor.of(operator);
      site.afterwards(() => auditor.remove());
      const entries = await auditor.entries();
      const old = (type) =>
        entries
          .filter((entry) => entry.type === type && entry.beforeUpgrade)
          .map(({ id }) => id)
          .sort();
      const ids = (items) => items.map(({ id }) => id).sort();

      expect(entries[0].type).toBe('upgrade');
      expect(old('change')).toEqual(ids(await operator.all('/audit/changes')));
      const transfers = (await operator.all('/audit/entries')).filter(({ roundId }) => !roundId);
      expect(old('transfer')).toEqual(ids(transfers));
      const result = await auditor.audit();
      expect(result).toMatchObject({ status: 0, discrepancies: [] });
      expect(result.books.balances.length).toBeGreaterThan(0);
      for (const { playerId, currency, balance } of result.books.balances) {
        const [stored] = await query(
          env.DATABASE_URL,
          `
        SELECT balance + (SELECT coalesce(sum(in_play), 0) FROM ledger WHERE wallet_key = key AND NOT external) AS total
        FROM wallets WHERE (operator_id, player_id, currency) = ($1, $2, $3)`,
          [auditor.key.split(/[/+]/)[1], playerId, currency],
        );
        expect(balance).toBe(Number(stored.total));
      }
    },
  );
});
