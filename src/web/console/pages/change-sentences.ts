import { type Fields, isObject } from '../../../game/engine';
import type { Schemas } from '../../api/types';
import { moneyOf } from '../amounts';
import { authorOf, counted, spaced } from '../format';
import { moment } from '../zone';

const MONEY = ['minBet', 'maxBet', 'minSideBet', 'maxSideBet', 'betStep', 'chips', 'amount'];
const NAMES: Record<string, string | undefined> = {
  minBet: 'least bet',
  maxBet: 'largest bet',
  minSideBet: 'least side bet',
  maxSideBet: 'largest side bet',
};
/** They follow from other fields. */
const DERIVED = ['paytable', 'currencyDecimals'];

const nameOf = (field: string) => NAMES[field] ?? spaced(field);

/** A limit or a session's cap. */
function limitInWords(limit: Partial<Schemas['LimitInForce']>): string {
  const { kind = 'loss', period, currency, amount, loosens } = limit;
  const money = moneyOf(currency ?? '');
  const later =
    loosens && (loosens.amount === null ? 'removed' : `raised to ${money.short(loosens.amount)}`);
  return `a ${kind} limit of ${money.short(amount ?? 0)} a ${period ?? 'session'}${loosens ? ` (${later} at ${moment(loosens.at)})` : ''}`;
}

function inWords(field: string, value: unknown, currency?: string): string {
  if (value === null || value === undefined) return 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value))
    return value.map((item) => inWords(field, item, currency)).join(', ') || 'none';
  if (isObject(value)) {
    if (field === 'name')
      return Object.entries(value)
        .map(([language, name]) => `“${String(name)}” (${language})`)
        .join(', ');
    if ('currency' in value && 'amount' in value) return limitInWords(value);
    return (
      Object.entries(value)
        .map(([name, inner]) => `${nameOf(name)} ${inWords(name, inner, currency)}`)
        .join(', ') || 'none'
    );
  }
  if (typeof value !== 'number')
    return /(At|Until|^until)$/.test(field) ? moment(value as string) : (value as string);
  return currency && MONEY.includes(field) ? moneyOf(currency).short(value) : String(value);
}

/** A clause for each field that is not as it was. */
function differences(before: Fields, after: Fields, currency?: string): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((field) => {
    const [was, is] = [before[field], after[field]];
    // Changes from before 2.0.0 tell of blocks.
    if (field === 'blocked' && was !== is) return is ? 'blocked' : 'unblocked';
    if (field === 'policy' && isObject(was) && isObject(is)) return differences(was, is);
    const [from, to] = [was, is].map((value) => inWords(field, value, currency));
    return from === to || DERIVED.includes(field) ? [] : `${nameOf(field)} from ${from} to ${to}`;
  });
}

function deedOf({ subject, subjectId, action, ...change }: Schemas['Change']): string {
  const [before, after] = [change.before ?? {}, change.after ?? {}] as [Fields, Fields];
  const all = { ...before, ...after };
  const currency = typeof all.currency === 'string' ? all.currency : undefined;
  const said = (field: string) => inWords(field, all[field], currency);
  const key = `the key ${all.name ? `“${said('name')}”` : `…${subjectId.slice(-6)}`}`;
  const it =
    { key, operator: 'the operator’s settings', wallet: 'the wallet' }[subject] ??
    `the ${subject} ${subjectId}`;
  const call = () => `the ${said('type')} of ${said('amount')} for ${said('playerId')}`;
  const witness = () => `the witness ${said('key').split('+')[0]} at ${said('url')}`;
  const deeds: Record<string, (() => string) | undefined> = {
    'table created': () =>
      `created ${it}, for ${said('gameId')} with bets from ${said('minBet')} to ${said('maxBet')}`,
    'game created': () => `created ${it}, with ${said('rules')}`,
    'key created': () =>
      `created ${it}, with the scopes ${all.scopes ? said('scopes') : `of an ${said('role')}`}`,
    'currency created': () =>
      `created ${it}, with ${said('decimals')} decimals${all.playMoney ? ', as play money' : ''}`,
    changed: () =>
      `changed ${it}: ${differences(before, after, currency).join('; ') || 'nothing differs'}`,
    revoked: () =>
      `revoked ${it}${all.keysRevoked ? ` and ${counted(Number(all.keysRevoked), 'key')} that came from it` : ''}${all.revokedWith ? `, which came from the key …${said('revokedWith').slice(-6)}` : ''}${all.sessionsEnded ? `, and ended ${counted(Number(all.sessionsEnded), 'session')}` : ''}`,
    connected: () =>
      `connected the wallet at ${said('url')}${before.url ? `, in place of ${inWords('url', before.url)}` : ''}`,
    disconnected: () => `disconnected the wallet at ${said('url')}`,
    call_retried: () => `sent ${call()} again`,
    call_resolved: () => `marked ${call()} as settled some other way`,
    excluded: () =>
      `excluded ${it} (${spaced(said('kind'))}) ${all.until ? `until ${said('until')}` : 'with no end'}`,
    exclusion_lifted: () =>
      `lifted an exclusion of ${it} (${spaced(said('kind'))})${all.inForce ? `, with effect from ${said('until')}` : ''}`,
    session_ended: () => `ended a session of ${it}`,
    seed_replaced: () => `replaced an edited commitment at ${it}`,
    acknowledged: () => `acknowledged what the sealer refused: ${said('fault')}`,
    witness_added: () => `added ${witness()}`,
    witness_removed: () => `removed ${witness()}`,
    database_moved: () => 'confirmed that the database was moved, and lost nothing',
    recovered: () => `recovered play after a restore: ${inWords('after', after)}`,
    secret_rotated: () => 'rotated the server’s secret',
    signing_key_replaced: () => `replaced the signing key with ${said('verifierKey')}`,
  };
  return (deeds[`${subject} ${action}`] ?? deeds[action])?.() ?? `${spaced(action)} ${it}`;
}

export const sentenceOf = (change: Schemas['Change']): string =>
  `${authorOf(change)} ${deedOf(change)}.`;
