// One player's rounds at one table, the books beside them, and what the verifier makes of both.
import { signCheckpoint } from '../../src/evidence/checkpoint';
import { leafHashOf } from '../../src/evidence/leaf';
import { Round } from '../../src/game/engine/round';
import { wagerTotalsOf } from '../../src/game/engine/wagers';
import { commitmentTo, toHex } from '../../src/game/fairness/seeds';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { Findings } from '../../src/verifier/findings';
import { LogReader } from '../../src/verifier/log/log-reader';
import { ReceiptsCheck } from '../../src/verifier/receipts/receipts-check';
import { keysFrom } from '../../src/verifier/trust';
import { digest, exportOf, ndjson, sampleRecord, signer, storedTree } from './sample-log';
import { chunksOf, verifyBytes } from './verify-bytes';

const MODEL = sampleRecord(3);
const { tableId, gameId, currency, rules, terms } = MODEL;
export const { playerId } = MODEL.players[0];
export const keyOf = (key) => exportOf([], { key })[0].checkpoint.verifierKey;

export const at = (second) => new Date(Date.UTC(2026, 2, 1) + second * 1000).toISOString();
/** Chosen so that each of the first rounds has one decision, and the first three are lost. */
const seedOf = (n) => digest(`solo 19 ${n}`);
export const commitment = (n) => commitmentTo(nodeHashes, seedOf(n));

/** It follows round `n - 1`, begins at second `100 n`, and stands after `waited` seconds. */
export function soloRound(n, { by = 'player', waited = 5, grantId, ...changes } = {}) {
  const serverSeed = seedOf(n);
  const [player] = MODEL.players;
  const seeds = { serverSeed, clientSeeds: [player.clientSeed] };
  const round = new Round(rules, shuffledShoe(nodeHashes, seeds, rules.decks));
  round.bet(1, 100, grantId);
  round.deal();
  while (round.turn) round.act(round.status === 'insurance' ? 'decline' : 'stand', by);
  const events = round.events.map((event, seq) => ({
    seq,
    at: at(100 * n + (seq < 4 ? 0 : waited)),
    ...event,
    ...(event.by === 'player' && { sessionId: player.sessionId }),
  }));
  return {
    ...MODEL,
    ...(grantId && { format: 3 }),
    id: `round-${n}`,
    startedAt: events[0].at,
    endedAt: events.at(-1).at,
    serverSeed: toHex(serverSeed),
    serverSeedHash: commitment(n),
    nextServerSeedHash: commitment(n + 1),
    players: [{ ...player, ...wagerTotalsOf(events) }],
    events,
    ...changes,
  };
}

const rootOf = (leaves) => storedTree(leaves.map((leaf) => leafHashOf(nodeHashes, leaf))).root;
const entryOf =
  (type, usual) =>
  (second, fields = {}) => ({ type, at: at(second), ...usual, ...fields });

export const entries = {
  table_version: entryOf('table_version', { tableId, version: 1, gameId, currency, rules, terms }),
  transfer: entryOf('transfer', {
    id: 'first',
    kind: 'deposit',
    playerId,
    currency,
    amount: 1000,
    balance: 1000,
    inPlay: 0,
  }),
  change: entryOf('change', {
    id: 'change',
    subject: 'operator',
    subjectId: 'acme',
    action: 'updated',
    keyId: null,
    reason: null,
    before: null,
    after: null,
  }),
  seed_replaced: entryOf('seed_replaced', { tableId, playerId, from: 'a', to: 'b', edited: false }),
  clock_step: entryOf('clock_step', { roundId: 'round-1' }),
  software: entryOf('software', { version: '1.1.0', digest: 'd', rulesDigest: 'r', intact: true }),
  wallet_use: entryOf('wallet_use', { fromIndex: 0, outside: true }),
  upgrade: entryOf('upgrade', { size: 0 }),
  rounds: entryOf('rounds', { size: 0, rootHash: '' }),
};

export const OPENING = [entries.table_version(0), entries.transfer(1)];

export const mark = (second, records) =>
  entries.rounds(second, {
    size: records.length,
    rootHash: Buffer.from(rootOf(records)).toString('base64'),
  });

export function booksOf(leaves, key = signer) {
  const head = { origin: 'ventuno/acme/books', size: leaves.length, root: rootOf(leaves) };
  return [
    {
      checkpoint: signCheckpoint(nodeHashes, key, head, 'ventuno/acme'),
      count: leaves.length,
      filter: {},
    },
    ...leaves.map((entry, index) => ({ index, entry })),
  ];
}

/** `log` and `books` are the lines of exports. `told` has a line for each finding (!), warning (?) and unchecked thing (~). */
export async function verifyBeside(
  log,
  books,
  { keys = [keyOf(signer)], replies, history, resumeState } = {},
) {
  const [findings, trust] = [new Findings(), { keys: keysFrom(keys) }];
  const reader =
    books && (await LogReader.open('books', 'books', chunksOf(ndjson(books)), trust, findings));
  const receipts =
    replies && (await new ReceiptsCheck(trust.keys, findings, history).addAll(replies));
  const result = await verifyBytes(ndjson(log), trust, {
    findings,
    books: reader,
    receipts,
    resumeState,
  });
  const told = [
    ...result.findings.map(({ check, message }) => `${check}! ${message}`),
    ...result.warnings.map(({ check, message }) => `${check}? ${message}`),
    ...result.unchecked.map(({ check, message }) => `${check}~ ${message}`),
  ];
  return { ...result, told, isAsSigned: findings.isAsSigned };
}

export const saying = (...parts) =>
  parts.map((part) =>
    typeof part === 'string' ? expect.stringContaining(part) : expect.stringMatching(part),
  );
