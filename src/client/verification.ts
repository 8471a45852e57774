import { checkPlay, isStacked, tookOwnSeed, findFeltMismatch } from '../evidence';
import type { Rules } from '../game/engine';
import { browserHashes } from './crypto';
import { hasAction, hasBets, hasOnlyActions } from './own-moves';
import type { Receipts } from './receipts';
import { seatsOf } from './received';
import type { Seeds } from './seeds';
import type { Round, Session } from './types';

export type CheckName =
  | 'commitment'
  | 'cards'
  | 'actions'
  | 'payouts'
  | 'seen'
  | 'ownSeed'
  | 'ownMoves'
  | 'receipts'
  | 'unchanged';

/** The player's check of an ended round. */
export interface Verification {
  roundId: string;
  /**
   * - `fair`: every check was made, and passed.
   * - `incomplete`: no check failed, but this client did not make every move, has no last receipt, or reused a seed.
   * - `sandbox`: a sandbox openly chose the cards, so the round is not fair. Only `cards` failed, for that reason.
   * - `failed`: the server broke its word.
   */
  verdict: 'fair' | 'incomplete' | 'sandbox' | 'failed';
  /** A check that could not be made is left out. */
  checks: { name: CheckName; ok: boolean }[];
}

export function verifyRound(
  round: Round,
  { table, sandbox }: Pick<Session, 'table' | 'sandbox'>,
  seeds: Seeds,
  receipts: Receipts,
): Verification {
  const { id: roundId, fairness, events } = round;
  const replay = checkPlay(browserHashes, {
    ...fairness,
    serverSeed: fairness.serverSeed ?? '',
    rules: table.rules as Rules,
    events,
  });
  const checks: Verification['checks'] = replay.checks.map(({ name, ok }) => ({ name, ok }));
  const payouts = checks.find(({ name }) => name === 'payouts');
  if (payouts && replay.doesReplay) payouts.ok = !findFeltMismatch(round);
  const note = seeds.noteOf(roundId);
  const { bets, actions = [] } = note ?? {};
  if (note) {
    const [seen, sent] = [{ ...fairness, events }, note.clientSeed ?? null];
    checks.push(
      { name: 'seen', ok: note.serverSeedHash === fairness.serverSeedHash },
      { name: 'ownSeed', ok: tookOwnSeed(seen, table.mode, seatsOf(round), sent) },
    );
  }
  if (bets) {
    const hasAccepted = actions.every((sent) => !sent.isAccepted || hasAction(round, sent));
    checks.push({ name: 'ownMoves', ok: hasAccepted && bets.some((sent) => hasBets(round, sent)) });
  }
  checks.push(...receipts.check(round));
  // Outside a sandbox, chosen cards are cheating even if the round admits to them.
  const isOpenlyStacked = sandbox === true && isStacked(events) && replay.doesReplay;
  if (checks.some(({ name, ok }) => !ok && !(isOpenlyStacked && name === 'cards')))
    return { roundId, verdict: 'failed', checks };
  if (isOpenlyStacked) return { roundId, verdict: 'sandbox', checks };
  const isComplete =
    note &&
    !seeds.isReused(note) &&
    hasOnlyActions(round, actions) &&
    checks.some(({ name }) => name === 'receipts');
  return { roundId, verdict: isComplete ? 'fair' : 'incomplete', checks };
}
