import { operatorAt, useSite } from '../deploy/support';
import { Client, eventually, ok, verdict } from '../support/client';
import { addEntries } from '../support/crowds';
import { describeOnPostgres } from '../support/database';
import * as edits from '../support/edits';
import { freePort } from '../support/ports';
import { alterDatabase, whileLocked } from '../support/postgres';
import { ventuno } from '../support/program';
import { openHouse, roundOffering } from './house';

const removal = (id, ...tables) =>
  ['player_rounds', ...tables]
    .map((table) => `DELETE FROM ${table} WHERE round_id = '${id}';`)
    .join('') + `DELETE FROM rounds WHERE id = '${id}'`;

describeOnPostgres('the reconciliation', () => {
  const site = useSite();
  let house;
  let count = 0;

  beforeAll(async () => (house = await openHouse(site)));

  /** Five sealed rounds, and a period that holds the middle three. */
  async function sealedRounds() {
    const operator = await operatorAt(house.server, house.env, `casino-${count++}`);
    const player = await operator.seat(await operator.createTable());
    const rounds = [];
    while (rounds.length < 5) rounds.push(await player.play());
    await operator.sealed();
    const period = { from: rounds[1].startedAt, to: rounds[4].endedAt };
    const reconcile = (query) => operator.read('/audit/reports/reconciliation', query);
    expect(await reconcile(period)).toMatchObject({ balanced: true });
    return { id: rounds[2].id, reconcile, period };
  }

  const change = (set) => (id) => `UPDATE rounds SET ${set} WHERE id = '${id}'`;

  it.each([
    ['was deleted', removal, ['removed', 'unlike_ledger']],
    ['was deleted with its entries', (id) => removal(id, 'ledger_entries'), ['removed']],
    ['was deleted with its leaf', (id) => removal(id, 'log_leaves'), ['removed', 'unlike_ledger']],
    [
      'lost its leaf',
      (id) => `DELETE FROM log_leaves WHERE round_id = '${id}'`,
      ['missing_from_log'],
    ],
    ['became play money', change("currency = 'FUN'"), ['unlike_ledger']],
    ['became another game', change("game_id = 'single-deck'"), ['unlike_ledger']],
    ['became void', change("status = 'void'"), ['unlike_ledger']],
    ['was moved to another year', change("ended_at = '2001-01-01'"), ['unlike_ledger']],
    [
      'was moved to another operator',
      change("operator_id = 'other'"),
      ['removed', 'unlike_ledger'],
    ],
  ])('names a round that %s', async (_, edit, causes) => {
    const { id, reconcile, period } = await sealedRounds();
    await house.tamper(edit(id));

    for (const query of [undefined, period]) {
      expect(await reconcile(query)).toMatchObject({
        balanced: false,
        roundsAmiss: [{ roundId: id, causes }],
      });
    }
  });

  it('finds the gap that a round leaves when every trace of it is deleted', async () => {
    const { id, reconcile, period } = await sealedRounds();
    await house.tamper(removal(id, 'ledger_entries', 'log_leaves'));
    expect(await reconcile(period)).toMatchObject({ balanced: false, gapsInLog: 1 });
  });
});

describeOnPostgres('alarms', () => {
  const site = useSite();
  const health = ({ server }) => new Client(server.url).read('/health/ready');
  const failing = async (house) =>
    (await health(house)).checks.filter((check) => !check.ok).map(({ name }) => name);

  it('take a lock in the sealer’s way for lag, and never for a break-in', async () => {
    const house = await openHouse(site, {
      prepare: (url) => alterDatabase(url, "SET lock_timeout = '200ms'"),
    });
    const player = await house.operator.seat(house.table);
    await whileLocked(house.url, 'LOCK checkpoints IN SHARE MODE', async () => {
      await player.play();
      await house.logged('lock timeout');
      expect(await health(house)).toMatchObject({ status: 'ok' });

      await house.sql(`UPDATE heartbeat SET resumed_at = now() - interval '1 hour';
                       UPDATE seal_queue SET ended_at = now() - interval '1 minute'`);
      expect(await failing(house)).toEqual(['sealing']);
    });
    await house.operator.sealed();
    expect(await health(house)).toMatchObject({ status: 'ok' });
  });

  it('end for a refused round once it is acknowledged, which is recorded', async () => {
    const house = await openHouse(site);
    const { operator, env } = house;
    const { id } = await roundOffering(await operator.seat(house.table), 'stand');
    await house.tamper(edits.ofRound(id, edits.player('clientSeed', 'zzz')));
    ok(await operator.post(`/rounds/${id}/void`, { reason: 'Edited' }));
    await eventually(async () => (await failing(house)).includes('log'));
    const acknowledge = () => ventuno(['log', 'acknowledge', id, '--reason', 'Case 17'], env);

    expect((await ventuno(['log', 'faults'], env)).stdout).toContain(`acme  ${id}  It was edited`);
    expect(await acknowledge()).toMatchObject({ status: 0 });
    expect(await health(house)).toMatchObject({ status: 'ok' });
    expect(await operator.all('/audit/changes', { subject: 'round' })).toMatchObject([
      { subjectId: id, action: 'acknowledged', reason: 'Case 17', keyId: null },
      { subjectId: id, action: 'voided' },
    ]);
    expect((await operator.replay(id)).verified).toBe(false);
    expect((await operator.read('/audit/reports/reconciliation')).balanced).toBe(false);
    expect(await acknowledge()).toMatchObject({ status: 2, stderr: expect.stringContaining(id) });
  });

  it('log a second payout at once, and count it on a series that was there before', async () => {
    const port = String(await freePort());
    const house = await openHouse(site, { settings: { VENTUNO_METRICS_PORT: port } });
    const errors = async () =>
      /^ventuno_request_seconds_count\{method="POST",route="\/rounds\/:roundId\/actions",status="500"\} (\d+)$/m.exec(
        await (await fetch(`http://127.0.0.1:${port}/metrics`)).text(),
      )?.[1];
    const player = await house.operator.seat(house.table);
    const round = await roundOffering(player, 'stand');
    await house.sql(`
      CREATE TEMP TABLE twin AS SELECT * FROM ledger WHERE round_id = '${round.id}';
      UPDATE twin SET kind = 'payout', number = 0, key_hash = NULL; INSERT INTO ledger TABLE twin`);

    expect(await errors()).toBe('0');
    // Sent without the client's check, since the document lists no 500.
    const { status } = await fetch(`${player.url}/rounds/${round.id}/actions`, {
      method: 'POST',
      headers: { Authorization: `Bearer ${player.credential}`, 'Content-Type': 'application/json' },
      body: JSON.stringify({ action: 'stand', step: round.turn.step }),
    });
    expect(status).toBe(500);
    expect(await house.logged('ledger_paid_once')).toBe(true);
    expect(await errors()).toBe('1');
  });

  it('log an export or a CSV that fails midway, and break its connection', async () => {
    const house = await openHouse(site);
    const { id } = await (await house.operator.seat(house.table)).play();
    await house.operator.sealed();
    await addEntries(house.url, 2000);
    await house.tamper(`UPDATE rounds SET started_at = 'infinity' WHERE id = '${id}';
                        UPDATE ledger SET balance_after = 1e17 WHERE number = 2000`);

    for (const file of ['export', 'entries.csv']) {
      const headers = {
        Authorization: `Bearer ${house.operator.credential}`,
        'X-Request-Id': `id-${file}`,
      };
      const download = await fetch(`${house.server.url}/audit/${file}`, { headers });
      await expect(download.text()).rejects.toThrow('terminated');
      await eventually(
        () => new RegExp(`"error".*"id-${file}".*out of range`).test(house.server.output.stdout),
        10,
      );
    }
    expect(verdict(await house.operator.get('/tables'))).toBe('200');
  });
});
