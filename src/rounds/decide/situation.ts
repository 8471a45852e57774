import type { Format } from '../../evidence';
import type { Action } from '../../game/engine';
import type { Time } from '../../infra/common';
import type { Author, ChangeDetails, SessionCaller } from '../../operators';
import type { Limit, LimitUsage } from '../../players';
import type { TableConfig } from '../../tables';
import type { StakeKind, WalletProvider } from '../../wallet';
import type { Reading } from '../instances.repository';
import type { StoredRound } from '../stored/stored-round';
import type { InstanceState } from '../stored/table-instance.entity';

export const STAKE_KIND_OF = new Map<Action, StakeKind>([
  ['double', 'double'],
  ['split', 'split'],
  ['insure', 'insurance'],
]);

/** A round that a command names, but which is not open at its place. */
export interface Elsewhere {
  round: StoredRound;
  config: TableConfig;
  provider: WalletProvider;
  /** The sender's built-in balance. */
  balance: number;
  /** To the sender, in this round. */
  owed: number;
  inPlay: false;
}

/** All that a command is decided on. The functions in this folder need nothing else, and do no I/O. */
export interface InPlay extends Omit<Elsewhere, 'inPlay'> {
  inPlay: true;
  reading: Reading;
  /** For a first bet, it already holds the round that is about to open. */
  instance: InstanceState;
  format: Format;
  serverSeed: Uint8Array;
  /** What events and entries are dated: the database's clock, unless that has stepped back. */
  at: Time;
  limits: Limit[];
  /** Of the present periods. Those that are `fresh` have yet to be stored. */
  usages: LimitUsage[];
  fresh: LimitUsage[];
  hasPassedSelfCheck: boolean;
}

export type Situation = InPlay | Elsewhere;

/** What a command has decided. */
export interface Outcome {
  /** As it leaves it. */
  round: StoredRound;
  renewed: boolean;
  stake?: { by: SessionCaller; kind: StakeKind; amount: number };
  /** What an operator did, for the record of changes. */
  change?: ChangeDetails & Pick<Author, 'keyId'>;
  /** A timeout that came in its time, though the round's times do not show that. */
  looksEarly?: boolean;
}

/** Null when there is nothing to do: the command has already taken effect, or has lapsed. A refusal is thrown. */
export type Decide = (situation: Situation) => Outcome | null;
