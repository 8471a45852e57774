import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useCasino } from '../support/casino';
import { eventually, ok, verdict } from '../support/client';
import { scratchFolder } from '../support/database';
import * as edits from '../support/edits';
import { ventuno } from '../support/program';

const casino = useCasino();
const file = join(scratchFolder(), 'export.ndjson');

/** A new operator with a sealed round that was won by standing on 20, and two more after it. */
async function sealedRound() {
  const operator = await casino.newOperator();
  const player = await casino.seatFor(await operator.createTable(), 'T 9 T T', {}, operator);
  const { id } = await player.play();
  await player.play();
  await player.play();
  // This seals the self-check's entry too, which would later bring the sealer back to an edited log.
  await operator.read('/audit/books/export');
  const tamper = (edit) =>
    casino.tamper(
      edit.replaceAll('$round', `'${id}'`).replaceAll('$operator', `'${operator.name}'`),
    );
  return { operator, player, id, tamper };
}

async function verifyExport(operator) {
  writeFileSync(file, await operator.read('/audit/export'));
  return ventuno(['verify', file]);
}

const failures = ({ checks }) =>
  Object.fromEntries(checks.filter((check) => !check.ok).map(({ name, detail }) => [name, detail]));
const entry = (change, kind) =>
  `UPDATE ledger_entries SET ${change} WHERE round_id = $round AND kind = '${kind}'`;

it.each([
  ['a card', edits.event(1, 'card', '2C'), 'cards', 'events[1].card'],
  ['a card to nonsense', edits.event(1, 'card', 'ZZ'), 'cards', 'events[1].card'],
  ['a decision', edits.event(4, 'action', 'do:hit'), 'cards', 'events[5]'],
  [
    'a decision to one not offered',
    edits.event(4, 'action', 'do:surrender'),
    'actions',
    'events[4]',
  ],
  ['a bet', edits.event(0, 'amount', '$200'), 'ledger', 'amount'],
  ['a payout', edits.event(6, 'amount', '$0'), 'payouts', 'events[6].amount'],
  ['a time', edits.event(4, 'at', '@2026-01-01T00:00:00.000Z'), 'log', 'altered after sealing'],
  [
    'the order of events',
    edits.events('line', 'CASE seq WHEN 1 THEN 2.5 ELSE seq END'),
    'cards',
    'events[1]',
  ],
  ['an event away', edits.events('CASE WHEN seq <> 5 THEN line END'), 'cards', 'events[5]'],
  ['all events away', edits.events('NULL'), 'actions', 'events'],
  [
    'the seed',
    'UPDATE rounds SET server_seed = sha256(server_seed) WHERE id = $round',
    'commitment',
    'serverSeedHash',
  ],
  ['the player', edits.player('playerId', 'other'), 'ledger', 'other'],
  [
    'the rules',
    'UPDATE table_versions SET rules = rules || \'{"decks":1}\' WHERE operator_id = $operator',
    'cards',
    'card',
  ],
  [
    'the rules away',
    'DELETE FROM table_versions WHERE operator_id = $operator',
    'actions',
    'terms',
  ],
])('replay and the export both catch an edit of %s', async (_, edit, check, named) => {
  const { operator, id, tamper } = await sealedRound();
  await tamper(edit);
  const replay = await operator.replay(id);

  expect(replay.verified).toBe(false);
  expect(failures(replay)).toMatchObject({
    [check]: expect.stringContaining(named),
    log: expect.any(String),
  });
  expect((await verifyExport(operator)).status).toBe(1);
});

it.each([
  ['amount', entry('amount = amount + 1, house = house - 1', 'payout'), 'amount'],
  ['balance', entry('balance_after = balance_after + 1', 'payout'), 'balanceAfter'],
  ['date', entry("at = at + interval '40 days'", 'payout'), 'outside the round'],
  ['kind', entry("kind = 'double'", 'bet'), 'double'],
  ['presence', "DELETE FROM ledger_entries WHERE round_id = $round AND kind = 'payout'", 'payout'],
])('replay catches an edit of a ledger entry’s %s', async (_, edit, named) => {
  const { operator, id, tamper } = await sealedRound();
  await tamper(edit);
  expect(failures(await operator.replay(id))).toEqual({ ledger: expect.stringContaining(named) });
});

it.each([
  ['UPDATE rounds SET paid = 5000 WHERE id = $round', 'rounds.paid'],
  [
    `UPDATE rounds SET wagers = jsonb_set(wagers, '{0,2}', '"pair"') WHERE id = $round`,
    'rounds.wagers',
  ],
  ["UPDATE player_rounds SET ended_at = '2000-01-01' WHERE round_id = $round", 'does not list it'],
  ["UPDATE player_rounds SET operator_id = 'other' WHERE round_id = $round", 'does not list it'],
  [edits.event(6, 'amount', '$9 $200'), 'not as a server writes it'],
  [edits.round("players = '7'"), 'rounds.players is not as a server writes it'],
  [entry('amount = 1e17, house = 100 - 1e17', 'payout'), 'out of range'],
  ["UPDATE rounds SET started_at = 'infinity' WHERE id = $round", 'out of range'],
])('replay catches %s', async (edit, named) => {
  const { operator, id, tamper } = await sealedRound();
  await tamper(edit);
  expect(failures(await operator.replay(id)).ledger).toContain(named);
});

const leaf = (change, index) =>
  `UPDATE log_leaves SET ${change} WHERE operator_id = $operator AND index = ${index}`;

it.each([
  ['a round is dropped', 'DELETE FROM rounds WHERE id = $round'],
  ['a leaf is dropped', 'DELETE FROM log_leaves WHERE round_id = $round'],
  [
    'leaves are reordered',
    `${leaf('index = 9', 0)}; ${leaf('index = 0', 1)}; ${leaf('index = 1', 9)}`,
  ],
  ['the end is cut off', 'DELETE FROM log_leaves WHERE operator_id = $operator AND index = 2'],
  [
    'a round is repeated under a new id',
    `CREATE TEMP TABLE twin ON COMMIT DROP AS SELECT * FROM rounds WHERE id = $round;
     UPDATE twin SET id = gen_random_uuid(); INSERT INTO rounds TABLE twin; ${leaf('round_id = (SELECT id FROM twin)', 1)}`,
  ],
])('the export fails when %s', async (_, edit) => {
  const { operator, tamper } = await sealedRound();
  await tamper(edit);
  expect((await verifyExport(operator)).status).toBe(1);
});

it('the reconciliation catches an edited balance, a lost entry and a round outside the log', async () => {
  for (const [edit, shows] of [
    [
      'UPDATE wallets SET balance = balance + 5 WHERE operator_id = $operator',
      { real: [{ difference: 5 }] },
    ],
    [
      "DELETE FROM ledger_entries WHERE round_id = $round AND kind = 'bet'",
      { real: [{ difference: -100, inPlayDifference: 100 }] },
    ],
    ['UPDATE rounds SET paid = 0 WHERE id = $round', { roundsUnlikeLedger: 1 }],
    [`UPDATE rounds SET wagers = '[[1, 2, 3, "x"]]' WHERE id = $round`, { roundsUnlikeLedger: 1 }],
    ['DELETE FROM log_leaves WHERE round_id = $round', { roundsMissingFromLog: 1 }],
  ]) {
    const { operator, tamper } = await sealedRound();
    await tamper(edit);
    expect(await operator.read('/audit/reports/reconciliation')).toMatchObject({
      balanced: false,
      ...shows,
    });
  }
});

it('the monitor flags a round paid at the wrong odds', async () => {
  const { operator, tamper } = await sealedRound();
  const status = async () => (await operator.read('/audit/reports/returns')).real[0];
  expect(await status()).toMatchObject({ status: 'too_few_rounds', rounds: 3, wrongPayouts: 0 });

  await tamper(edits.event(6, 'amount', '$190'));
  expect(await status()).toMatchObject({ status: 'wrong_payouts', wrongPayouts: 1 });
});

describe('the sealer', () => {
  // The exports above have stopped the logs that were edited, and readiness speaks for all operators.
  beforeAll(() => casino.sql('DELETE FROM log_faults'));

  const health = async () => (await casino.anyone.read('/health/ready')).status;
  const complaint = ({ name }) =>
    eventually(() =>
      casino.logged.find((line) => line.operatorId === name && line.level === 'error'),
    );

  it.each([
    [
      'a checkpoint',
      'UPDATE checkpoints SET size = size + 10 WHERE operator_id = $operator',
      'UPDATE checkpoints SET size = size - 10 WHERE operator_id = $operator',
    ],
    [
      'the tree',
      leaf("hashes = 'x'::bytea || hashes", 2),
      leaf('hashes = substring(hashes FROM 2)', 2),
    ],
    [
      'the log’s length',
      "UPDATE checkpoints SET operator_id = 'hidden' WHERE operator_id = $operator AND size = 3",
      "UPDATE checkpoints SET operator_id = $operator WHERE operator_id = 'hidden'",
    ],
  ])('stops at an edit of %s, says so, and goes on once it is undone', async (_, edit, undo) => {
    const { operator, player, tamper } = await sealedRound();
    await tamper(edit);
    const { id } = await player.play();

    await complaint(operator);
    await eventually(async () => (await health()) === 'degraded');
    expect(failures(await operator.replay(id))).toEqual({
      log: expect.stringContaining('sealer has stopped'),
    });
    expect(verdict(await operator.get(`/audit/rounds/${id}/proof`))).toBe('409 not_sealed');

    await tamper(undo);
    expect((await operator.sealed()).size).toBe(4);
    expect(await health()).toBe('ok');
  });

  it('seals for other operators while one log cannot even be read', async () => {
    const [broken, other] = [await sealedRound(), await sealedRound()];
    await broken.tamper("INSERT INTO checkpoints VALUES ($operator, 1e17, '', '', now())");
    await broken.player.play();
    await complaint(broken.operator);

    await other.player.play();
    expect((await other.operator.sealed()).size).toBe(4);
  });

  it.each([
    ['a client seed', edits.player('clientSeed', 'zzz')],
    ['a decision away', edits.events('CASE WHEN seq <= 3 THEN line END')],
    ['a card', edits.event(1, 'card', 'KS')],
  ])('signs no round that had %s edited while open, which can only be voided', async (_, edit) => {
    const operator = await casino.newOperator();
    const player = await casino.seatFor(await operator.createTable(), '2 9 3 2', {}, operator);
    const round = ok(await player.act(ok(await player.bet()), 'hit'));
    await casino.tamper(edits.ofRound(round.id, edit));

    expect(verdict(await player.act(await player.read(`/rounds/${round.id}`), 'stand'))).toBe(
      '503 unavailable',
    );
    ok(await operator.post(`/rounds/${round.id}/void`, { reason: 'Edited' }));
    await eventually(async () =>
      failures(await operator.replay(round.id)).log?.includes('while it was open'),
    );
    expect(await operator.wallet(player.playerId)).toMatchObject({ balance: 10_000, inPlay: 0 });
    expect((await operator.read('/audit/checkpoint')).size).toBe(0);
  });

  it('sets aside an edited hash in its queue, and seals the honest rounds', async () => {
    const { operator, player, tamper } = await sealedRound();
    await tamper('UPDATE checkpoints SET size = size + 10 WHERE operator_id = $operator');
    const [edited, honest] = [await player.play(), await player.play()];
    await tamper(`UPDATE seal_queue SET leaf_hash = sha256(leaf_hash) WHERE round_id = '${edited.id}';
                  UPDATE checkpoints SET size = size - 10 WHERE operator_id = $operator`);

    await eventually(async () => (await operator.replay(honest.id)).sealed);
    expect(ok(await operator.get('/audit/checkpoint')).size).toBe(4);
    expect(failures(await operator.replay(edited.id))).toEqual({
      log: expect.stringContaining('was edited'),
    });
    expect(casino.logged).toContainEqual(
      expect.objectContaining({ level: 'error', roundId: edited.id }),
    );
    expect(await health()).toBe('degraded');
  });
});
