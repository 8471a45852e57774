import { type Fields, isObject } from '../../../game/engine';
import type { Schemas } from '../../api/types';
import { moneyOf } from '../amounts';
import { authorOf, pluralize, splitWords } from '../format';
import { formatTime } from '../zone';

const MONEY = ['minBet', 'maxBet', 'minSideBet', 'maxSideBet', 'betStep', 'chips', 'amount'];
const NAMES: Record<string, string | undefined> = {
  minBet: 'least bet',
  maxBet: 'largest bet',
  minSideBet: 'least side bet',
  maxSideBet: 'largest side bet',
};
/** These fields follow from other fields, so their changes are not listed. */
const DERIVED = ['paytable', 'currencyDecimals', 'maxPayout'];

const nameOf = (field: string) => NAMES[field] ?? splitWords(field);

/** A limit or a session's cap. */
export function describeLimit(limit: Partial<Schemas['LimitInForce']>): string {
  const { kind = 'loss', period, currency, amount, loosens } = limit;
  const money = moneyOf(currency ?? '');
  const later =
    loosens && (loosens.amount === null ? 'removed' : `raised to ${money.short(loosens.amount)}`);
  return `a ${kind} limit of ${money.short(amount ?? 0)} a ${period ?? 'session'}${loosens ? ` (${later} at ${formatTime(loosens.at)})` : ''}`;
}

function describeValue(field: string, value: unknown, currency?: string): string {
  if (value === null || value === undefined) return 'none';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value))
    return value.map((item) => describeValue(field, item, currency)).join(', ') || 'none';
  if (isObject(value)) {
    if (field === 'name')
      return Object.entries(value)
        .map(([language, name]) => `“${String(name)}” (${language})`)
        .join(', ');
    if ('currency' in value && 'amount' in value) return describeLimit(value);
    return (
      Object.entries(value)
        .map(([name, inner]) => `${nameOf(name)} ${describeValue(name, inner, currency)}`)
        .join(', ') || 'none'
    );
  }
  if (typeof value !== 'number')
    return /(At|Until|^until)$/.test(field) ? formatTime(value as string) : (value as string);
  return currency && MONEY.includes(field) ? moneyOf(currency).short(value) : String(value);
}

/** Gives one clause for each field that changed. */
function differences(before: Fields, after: Fields, currency?: string): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((field) => {
    const [was, is] = [before[field], after[field]];
    // Changes that were stored before 2.0.0 have a `blocked` field.
    if (field === 'blocked' && was !== is) return is ? 'blocked' : 'unblocked';
    if (['policy', 'colours'].includes(field) && isObject(was) && isObject(is))
      return differences(was, is);
    const [from, to] = [was, is].map((value) => describeValue(field, value, currency));
    return from === to || DERIVED.includes(field) ? [] : `${nameOf(field)} from ${from} to ${to}`;
  });
}

const MAX_SENTENCES = 5;

function describeSentences(before: Fields, after: Fields): string {
  const keys = Object.keys({ ...before, ...after });
  const clauses = keys
    .slice(0, MAX_SENTENCES)
    .map((key) => (key in after ? `${key} is “${String(after[key])}”` : `${key} is removed`));
  const more = keys.length - clauses.length;
  return [...clauses, ...(more > 0 ? [`and ${more} more`] : [])].join('; ');
}

function describeAction({ subject, subjectId, action, ...change }: Schemas['Change']): string {
  const [before, after] = [change.before ?? {}, change.after ?? {}] as [Fields, Fields];
  const all = { ...before, ...after };
  const currency = typeof all.currency === 'string' ? all.currency : undefined;
  const text = (field: string) => describeValue(field, all[field], currency);
  const key = `the key ${all.name ? `“${text('name')}”` : `…${subjectId.slice(-6)}`}`;
  const it =
    { key, operator: 'the operator’s settings', wallet: 'the wallet' }[subject] ??
    `the ${subject} ${subjectId}`;
  const call = () => `the ${text('type')} of ${text('amount')} for ${text('playerId')}`;
  const chips = (field: string) =>
    `${pluralize(Number(all[field]), 'free chip')} of ${text('amount')}`;
  const campaign = all.campaign ? `, in the campaign “${text('campaign')}”` : '';
  const witness = () => `the witness ${text('key').split('+')[0]} at ${text('url')}`;
  const sentences: Record<string, (() => string) | undefined> = {
    'table created': () =>
      `created ${it}, for ${text('gameId')} with bets from ${text('minBet')} to ${text('maxBet')}`,
    'game created': () => `created ${it}, with ${text('rules')}`,
    'key created': () =>
      `created ${it}, with the scopes ${all.scopes ? text('scopes') : `of an ${text('role')}`}`,
    'webhook created': () => `created ${it}, which sends ${text('events')} to ${text('origin')}`,
    'currency created': () =>
      `created ${it}, with ${text('decimals')} decimals${all.playMoney ? ', as play money' : ''}`,
    'language changed': () => `changed ${it}: ${describeSentences(before, after)}`,
    changed: () =>
      `changed ${it}: ${differences(before, after, currency).join('; ') || 'nothing differs'}`,
    revoked: () =>
      `revoked ${it}${all.keysRevoked ? ` and ${pluralize(Number(all.keysRevoked), 'key')} that came from it` : ''}${all.revokedWith ? `, which came from the key …${text('revokedWith').slice(-6)}` : ''}${all.sessionsEnded ? `, and ended ${pluralize(Number(all.sessionsEnded), 'session')}` : ''}`,
    connected: () =>
      `connected the wallet at ${text('url')}${before.url ? `, in place of ${describeValue('url', before.url)}` : ''}`,
    disconnected: () => `disconnected the wallet at ${text('url')}`,
    admitted: () =>
      `let ${it} of the partner ${text('partnerId')} work at this operator, with the scopes ${text('scopes')}`,
    assigned: () =>
      after.partnerId
        ? `gave the operator to the partner ${text('partnerId')}${before.partnerId ? `, in place of ${describeValue('partnerId', before.partnerId)}` : ''}`
        : `took the operator from the partner ${describeValue('partnerId', before.partnerId)}`,
    suspended: () => 'suspended the operator, which stops new bets',
    resumed: () => 'ended the operator’s suspension',
    call_retried: () => `sent ${call()} again`,
    call_resolved_late: () =>
      `tried to resolve ${call()}, which was already ${text('status')}. The player may have been paid twice`,
    call_resolved: () => `marked ${call()} as settled some other way`,
    excluded: () =>
      `excluded ${it} (${splitWords(text('kind'))}) ${all.until ? `until ${text('until')}` : 'with no end'}`,
    exclusion_lifted: () =>
      `lifted an exclusion of ${it} (${splitWords(text('kind'))})${all.inForce ? `, with effect from ${text('until')}` : ''}`,
    granted: () =>
      `granted ${it} ${chips('count')}${all.tableIds ? ` for ${text('tableIds')}` : ''}, until ${text('expiresAt')}${campaign}`,
    grant_cancelled: () => `cancelled a grant to ${it}, with ${chips('remaining')} left${campaign}`,
    link_created: () =>
      `made a link to the document of ${it} for ${text('playerId')}, until ${text('expiresAt')}`,
    session_ended: () => `ended a session of ${it}`,
    seed_replaced: () => `replaced an edited commitment at ${it}`,
    acknowledged: () => `acknowledged what the sealer refused: ${text('fault')}`,
    witness_added: () => `added ${witness()}`,
    witness_removed: () => `removed ${witness()}`,
    database_moved: () => 'confirmed that the database was moved, and lost nothing',
    recovered: () => `recovered play after a restore: ${describeValue('after', after)}`,
    secret_rotated: () => 'rotated the server’s secret',
    signing_key_replaced: () => `replaced the signing key with ${text('verifierKey')}`,
  };
  return (
    (sentences[`${subject} ${action}`] ?? sentences[action])?.() ?? `${splitWords(action)} ${it}`
  );
}

export const describeChange = (change: Schemas['Change']): string =>
  `${authorOf(change)} ${describeAction(change)}.`;
