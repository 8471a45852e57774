import { isLosslessNumber, parse } from 'lossless-json';
import { v7 as uuidv7 } from 'uuid';
import { isObject, type Wager } from '../../game/engine';
import {
  type Endpoint,
  type Outgoing,
  postOnce,
  type Reply,
  signPost,
  TIMEOUT_SECONDS,
} from '../../infra/http';
import { line } from '../../infra/validation';
import { deriveId } from '../derived-id';
import type { ClosingKind, StakeKind } from '../ledger-entry.entity';

export interface Account {
  playerId: string;
  currency: string;
}

/** Where a call comes from. A call that 1.0.0 queued lacks these fields, except for a debit's `sessionId`. */
export interface CallContext {
  operatorId: string;
  sessionId: string;
  gameId: string;
  tableId: string;
}

/** The `reference` is a secret, so it is never stored with a call. It is added when the call is sent. */
export type Addressed = Account & Partial<CallContext> & { reference?: string };

/** One wager line's part of a call. It has no seat, because another player may take a seat while the wallet answers. */
export interface CallWager {
  wager: Wager;
  amount: number;
  /** The grant of a `free_chip`. */
  grantId?: string;
}

interface Movement extends Addressed {
  transactionId: string;
  roundId: string;
  amount: number;
  /** The grant of the call's first free chip. */
  grantId?: string;
}

// A call that an earlier release stored has no `wagers` or `debitIds`.
export type DebitCall = Movement & { type: 'debit'; kind: StakeKind; wagers?: CallWager[] };
export type CreditCall = Movement & {
  type: 'credit';
  kind: ClosingKind;
  wagers?: CallWager[];
  debitIds?: string[];
};
export type RollbackCall = Movement & { type: 'rollback'; debitId: string };
export type MovementCall = DebitCall | CreditCall | RollbackCall;
export type Call = MovementCall | (Addressed & { type: 'balance' });

/** The fields that every call begins with. A missing reference gets no key, so that every attempt sends the same bytes. */
export function addressOf(of: Addressed): Addressed {
  const { playerId, currency, operatorId, sessionId, gameId, tableId, reference } = of;
  return {
    playerId,
    currency,
    operatorId,
    sessionId,
    gameId,
    tableId,
    ...(reference !== undefined && { reference }),
  };
}

/** The fields of a debit or credit that follow from its wagers. */
export function wagerFieldsOf(wagers: CallWager[]): Pick<DebitCall, 'wagers' | 'grantId'> {
  const grantId = wagers.find((each) => each.grantId)?.grantId;
  return { wagers, ...(grantId && { grantId }) };
}

export const rollbackOf = (debit: DebitCall): RollbackCall => ({
  type: 'rollback',
  ...addressOf(debit),
  transactionId: deriveId(debit.transactionId, 'rollback'),
  roundId: debit.roundId,
  debitId: debit.transactionId,
  amount: debit.amount,
  ...(debit.grantId && { grantId: debit.grantId }),
});

export const FINAL_REFUSALS = [
  'insufficient_funds',
  'limit_exceeded',
  'player_blocked',
  'wallet_session_expired',
] as const;

/** The optional fields of an answer. An invalid field is dropped, and its name is listed in `unusable`. */
export const EXTRAS = {
  walletTransactionId: line(128, 'tx-90210'),
  message: line(200, 'Please log in again.'),
};

export const EXTRA_NAMES = Object.keys(EXTRAS) as (keyof typeof EXTRAS)[];

/** The optional amounts of an answer, and what each must be. An invalid amount is dropped in the same way. */
export const BONUSES = {
  bonusBalance: { expected: 'a whole number, and not negative' },
  bonusAmount: { expected: 'a whole number from 0 to the call’s amount' },
};

type Extras = { [Name in keyof typeof EXTRAS]?: string } & {
  [Name in keyof typeof BONUSES]?: number;
} & {
  unusable?: (keyof typeof EXTRAS | keyof typeof BONUSES)[];
};

/** What a player is shown. `balance` includes the bonus money. */
export interface Balances {
  balance: number | null;
  bonusBalance?: number;
}

export const balancesIn = ({ balance, bonusBalance }: Balances): Balances => ({
  balance,
  bonusBalance,
});

export type Answer = Extras &
  /** A balance past 2^53 cannot be shown exactly, so it is null. */
  (
    | { result: 'done'; balance: number | null }
    | { result: 'refused'; code: (typeof FINAL_REFUSALS)[number]; balance?: number }
    /** The call may or may not have taken effect. `status` is there if a whole reply came. */
    | { result: 'unknown'; cause: string; status?: number; retryAfterSeconds?: number }
  );

export type Acceptance = Extract<Answer, { result: 'done' }>;

export interface SignedCall extends Outgoing {
  call: Call;
}

export function sign(to: Endpoint, call: Call, now = new Date()): SignedCall {
  const id = call.type === 'balance' ? uuidv7() : call.transactionId;
  const route = { ...to, url: `${to.url}/${call.type}` };
  return { ...signPost(route, id, JSON.stringify(call), now), call };
}

/** Sends a request, once. It never throws: whatever goes wrong is an unknown result. */
export async function send(
  { call, ...signed }: SignedCall,
  seconds = TIMEOUT_SECONDS,
): Promise<Answer> {
  const reply = await postOnce(signed, seconds);
  return 'cause' in reply ? { result: 'unknown', ...reply } : answerOf(call, reply);
}

function answerOf(
  call: Call,
  { status, text, retryAfterSeconds }: Extract<Reply, { status: number }>,
): Answer {
  const fields = fieldsOf(text);
  const given = numberIn(fields.balance);
  const extras = extrasIn(call, fields);
  const balance = Number.isSafeInteger(given) ? given : undefined;
  if (status === 200 && Number.isInteger(given))
    return { result: 'done', balance: balance ?? null, ...extras };
  const code = FINAL_REFUSALS.find((known) => known === fields.code);
  if (status === 422 && code) return { result: 'refused', code, balance, ...extras };
  const cause = status === 200 ? 'status 200 without a whole balance' : `status ${status}`;
  return { result: 'unknown', cause, status, retryAfterSeconds };
}

const numberIn = (field: unknown) => (isLosslessNumber(field) ? Number(field.value) : NaN);

function extrasIn(call: Call, fields: Record<string, unknown>): Extras {
  const extras: Extras = {};
  function drop(name: keyof typeof EXTRAS | keyof typeof BONUSES): void {
    if (fields[name] !== undefined && fields[name] !== null) (extras.unusable ??= []).push(name);
  }
  function readBonus(name: keyof typeof BONUSES, most: number): void {
    const value = numberIn(fields[name]);
    if (Number.isInteger(value) && value >= 0 && value <= most) extras[name] = value;
    else drop(name);
  }

  for (const name of EXTRA_NAMES) {
    const given = fields[name];
    // Many wallets number their transactions, often with more digits than a JavaScript number holds.
    const value = isLosslessNumber(given) && /^-?\d+$/.test(given.value) ? given.value : given;
    if (EXTRAS[name].holds(value)) extras[name] = value as string;
    else drop(name);
  }
  readBonus('bonusBalance', Number.MAX_SAFE_INTEGER);
  if (call.type === 'debit' || call.type === 'credit') readBonus('bonusAmount', call.amount);
  return extras;
}

function fieldsOf(text: string): Record<string, unknown> {
  try {
    const value = parse(text, null, { onDuplicateKey: ({ newValue }) => newValue });
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}

export function describeAnswer(answer: Answer): string {
  if (answer.result === 'done') return `a balance of ${answer.balance ?? 'more than 2^53'}`;
  return answer.result === 'refused' ? `a refusal as ${answer.code}` : answer.cause;
}
