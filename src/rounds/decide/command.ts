import type { Action } from '../../game/engine';
import type { Time } from '../../infra/common';
import type { Author, ChangeDetails, SessionCaller } from '../../operators';
import type { IdempotencyHashes, StakeKind } from '../../wallet';
import type { NewAction, NewRound } from '../round-request.dto';
import type { StoredRound } from '../stored/stored-round';
import type { InstanceKey } from '../stored/table-instance.entity';

export const STAKE_KIND_OF = new Map<Action, StakeKind>([
  ['double', 'double'],
  ['split', 'split'],
  ['insure', 'insurance'],
]);

/** A bet goes to the round that is open at its table, or opens one. */
export interface BetCommand {
  type: 'bet';
  sender: SessionCaller;
  key: IdempotencyHashes;
  request: NewRound;
}

export interface ActionCommand {
  type: 'action';
  sender: SessionCaller;
  roundId: string;
  request: NewAction;
}

export interface TimeoutCommand {
  type: 'timeout';
  roundId: string;
  /** The end of the last outage. */
  resumedAt: Time;
}

export interface StaffCommand {
  type: 'finish' | 'void';
  roundId: string;
  keyId: string | null;
  reason: string;
  /** Credits to an operator's wallet are kept for review instead of being sent. */
  holdsCredits?: boolean;
}

/** One change to one round. */
export type Command = { instance: InstanceKey } & (
  BetCommand | ActionCommand | TimeoutCommand | StaffCommand
);

export const senderOf = (command: Command): SessionCaller | undefined =>
  'sender' in command ? command.sender : undefined;

/** What a command has decided. */
export interface Outcome {
  /** The round as the command leaves it. */
  round: StoredRound;
  /** The round's deadline has had its one renewal after an outage. */
  renewed: boolean;
  stake?: { by: SessionCaller; kind: StakeKind; amount: number; key?: IdempotencyHashes };
  /** What an operator did, for the record of changes. */
  change?: ChangeDetails & Pick<Author, 'keyId'>;
  holdsCredits?: boolean;
  /** A timeout that came in its time, though the round's times do not show that. */
  looksEarly?: boolean;
}
