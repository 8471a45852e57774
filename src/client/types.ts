import type { GameEvent } from '../game/engine';
import type * as api from './generated/api';

type Schemas = api.components['schemas'];

/** One thing that happened in a round. Its `type` tells which other fields it has. */
export type RoundEvent = GameEvent & {
  /** Counts the round's events from 0. */
  seq: number;
  at: string;
};

export interface Round extends Omit<Schemas['Round'], 'events'> {
  /** All events so far, in order. */
  events: RoundEvent[];
}

export type Action = Schemas['Action'];
export type Analysis = Schemas['Analysis'];
export type Bet = Schemas['Bet'];
export type Hand = Schemas['Hand'];
export type Problem = Schemas['Problem'];
export type Seat = Schemas['Seat'];
export type Session = Schemas['Session'];
export type Table = Schemas['Table'];
export type Turn = NonNullable<Round['turn']>;
