import type { Round } from '#client';
import type { components } from '../generated/api';

export type Schemas = components['schemas'];

export type Bet = Schemas['LastBet'] & Pick<Schemas['Bet'], 'grantId'>;
export type FreeChips = Schemas['FreeChips'];
export type Limit = Schemas['LimitReached'];
/** Any event, with every field optional. */
export type RoundEvent = Omit<Schemas['RoundEvent'], 'cards'> & { cards?: readonly string[] };
export type Rules = Schemas['Rules'];
export type Table = Schemas['Table'];
export type Theme = Schemas['Theme'];

/** Its round has the client library's closer types, which tell the events apart. */
export type RoundDocument = Omit<Schemas['RoundDocument'], 'round'> & { round: Round };
