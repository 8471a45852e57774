import type { Action } from '../../engine/options';
import type { Staker } from '../../sessions/players';
import type { Keyed } from '../../wallet/idempotency';
import type { StakeKind } from '../../wallet/ledger-entry.entity';
import type { Succession } from '../seeds';
import type { LoadedRound } from '../stored/round-reader';
import type { StoredRound } from '../stored/stored-round';

export const STAKE_KIND_OF = new Map<Action, StakeKind>([
  ['double', 'double'],
  ['split', 'split'],
  ['insure', 'insurance'],
]);

export interface Stake {
  staker: Staker;
  sessionId: string;
  kind: StakeKind;
  amount: number;
  key?: Keyed;
}

/** What a command has decided: the round as it found it, and as it would leave it. */
export interface Move extends LoadedRound {
  after: StoredRound;
  stake?: Stake;
  /** Present when the command opens the round. */
  succession?: Succession;
  /** Credits to an operator's wallet are kept for review instead of being sent. */
  holdsCredits?: boolean;
}

/** Without `after` there is nothing to do: the command has already taken effect, or has lapsed. */
export type Decision = Move | (LoadedRound & { after?: undefined });
