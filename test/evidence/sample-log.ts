import { createHash } from 'node:crypto';
import { BUILT_IN_GAMES } from '../../src/game/engine/games';
import { Round } from '../../src/game/engine/round';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { timeoutAction } from '../../src/game/engine/turn';
import { toBase64 } from '../../src/evidence/bytes';
import { originOf, signCheckpoint } from '../../src/evidence/checkpoint';
import { leafHashOf } from '../../src/evidence/leaf';
import { consistencyPlan, inclusionPlan, proofFrom } from '../../src/evidence/proofs';
import { Frontier, frontierNodes, rowOf } from '../../src/evidence/tree';
import { clientSeedsOf, commitmentTo, toHex } from '../../src/game/fairness/seeds';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { createSigningKey } from '../../src/log/signing-key';

export const digest = (text) => createHash('sha256').update(text).digest();
export const signer = createSigningKey(digest('signer'));

const uuid = (text) =>
  toHex(digest(text)).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
const timeOf = (second) => new Date(Date.UTC(2026, 2, 1, 0, 0, second)).toISOString();

const playerAt = (playerId, seats, clientSeed) => ({
  playerId,
  sessionId: uuid(playerId),
  seats,
  clientSeed,
});

/** Round `n` of a varied log: every game, shared tables, timeouts and voids. */
export function sampleRecord(n, serverSeed = digest(`seed ${n}`)) {
  const game = BUILT_IN_GAMES[n % 3];
  const isShared = n % 4 === 0 && game.seats > 1;
  const players = isShared
    ? [playerAt('Åse Ørn/7', [1, 5], 'abc'), playerAt('p-2', [3], null)]
    : [playerAt(`p-${n % 5}`, [1], n % 2 ? `seed-${n}` : null)];
  const seeds = { serverSeed, clientSeeds: clientSeedsOf(players) };
  const round = new Round(game.rules, shuffledShoe(nodeHashes, seeds, game.rules.decks));
  for (const { seats } of players) for (const seat of seats) round.bet(seat, 400 + 100 * seat);
  if (n % 22 !== 10) round.deal();
  if (n % 11 === 10 && !round.isOver) round.void();
  for (const pick of digest(`picks ${n}`)) {
    if (!round.turn) break;
    if (pick > 240) round.act(timeoutAction(round.turn), 'timeout');
    else round.act(round.turn.options[pick % round.turn.options.length].action);
  }
  const timeAt = (seq) => timeOf(10 * n + (seq < 4 ? 0 : 5));
  const sessionAt = (seat) => players.find(({ seats }) => seats.includes(seat)).sessionId;
  return {
    format: 1,
    id: uuid(`round ${n}`),
    operator: 'acme',
    tableId: `table-${n % 3}`,
    gameId: game.id,
    currency: 'EUR',
    rules: { ...game.rules },
    terms: {
      mode: isShared ? 'shared' : 'solo',
      seats: game.seats,
      maxSeatsPerPlayer: Math.min(2, game.seats),
      minBet: 100,
      maxBet: 50000,
      betStep: 2,
      bettingSeconds: 15,
      turnSeconds: 20,
      minRoundSeconds: 0,
    },
    status: round.status,
    startedAt: timeOf(10 * n),
    endedAt: timeAt(round.events.length - 1),
    serverSeedHash: commitmentTo(nodeHashes, serverSeed),
    serverSeed: toHex(serverSeed),
    nextServerSeedHash: commitmentTo(nodeHashes, digest(`seed ${n + 1}`)),
    players: players.map((player) => ({ ...player, ...wagerTotalsOf(round.events, player.seats) })),
    events: round.events.map((event, seq) => ({
      seq,
      at: timeAt(seq),
      ...event,
      ...(event.by === 'player' && { sessionId: sessionAt(event.seat) }),
    })),
    void: round.status === 'void' ? { reason: 'Table fault', keyId: uuid('key') } : null,
  };
}

export const sampleRecords = (count) => Array.from({ length: count }, (_, n) => sampleRecord(n));

/** A tree stored as the server stores it: a row for each leaf, with the subtrees it completes. */
export function storedTree(leaves) {
  const frontier = Frontier.empty(nodeHashes);
  const rows = leaves.map((leaf) => [leaf, ...frontier.append(leaf)]);
  const lookup = (address) => rows[rowOf(address)][address.level];
  return {
    lookup,
    root: frontier.root(),
    inclusion: (index, size) => proofFrom(nodeHashes, inclusionPlan(index, size), lookup),
    consistency: (from, to) => proofFrom(nodeHashes, consistencyPlan(from, to), lookup),
  };
}

/** The header and lines of an export. It is partial if `filter` is given; `keep` picks its rounds. */
export function exportOf(records, { filter, keep, sinceSize, key = signer } = {}) {
  const size = records.length;
  const tree = storedTree(records.map((record) => leafHashOf(nodeHashes, record)));
  const lines = records
    .map((record, index) => ({ index, record: structuredClone(record) }))
    .filter(({ record, index }) => keep?.(record, index) ?? true);
  if (filter) for (const line of lines) line.proof = tree.inclusion(line.index, size).map(toBase64);
  const header = {
    checkpoint: signCheckpoint(nodeHashes, key, {
      origin: originOf('acme'),
      size,
      root: tree.root,
    }),
    count: lines.length,
    filter: filter ?? {},
  };
  if (sinceSize !== undefined) {
    const proof = tree.consistency(sinceSize, size).map(toBase64);
    header.consistency = { fromSize: sinceSize, proof };
  }
  return [header, ...lines];
}

export const ndjson = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

/** A whole export of either log, as `fromIndex` would have given it. */
export function partFrom([header, ...lines], fromIndex) {
  const { lookup } = storedTree(
    lines.map(({ record, entry }) => leafHashOf(nodeHashes, record ?? entry)),
  );
  const frontier = frontierNodes(fromIndex).map((address) => toBase64(lookup(address)));
  const count = lines.length - fromIndex;
  return [{ ...header, count, filter: { fromIndex }, frontier }, ...lines.slice(fromIndex)];
}
