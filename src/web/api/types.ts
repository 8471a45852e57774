import type { components } from '../generated/api';

export type Schemas = components['schemas'];

export type Action = Schemas['Action'];
export type Bet = Schemas['LastBet'] & Pick<Schemas['Bet'], 'grantId'>;
export type FreeChips = Schemas['FreeChips'];
export type Limit = Schemas['LimitReached'];
export type Round = Schemas['Round'];
export type RoundEvent = Schemas['RoundEvent'];
export type Rules = Schemas['Rules'];
export type Session = Schemas['Session'];
export type Table = Schemas['Table'];
