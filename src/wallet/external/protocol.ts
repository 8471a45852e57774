import { Webhook } from 'standardwebhooks';
import { v7 as uuidv7 } from 'uuid';
import { isObject } from '../../platform/http/kinds';
import { type Outgoing, postOnce, USER_AGENT } from '../../platform/http/outbound';
import type { ClosingKind, StakeKind } from '../ledger-entry.entity';

export interface Account {
  playerId: string;
  currency: string;
}

interface Movement extends Account {
  transactionId: string;
  roundId: string;
  amount: number;
}

export type DebitCall = Movement & { type: 'debit'; sessionId: string; kind: StakeKind };
export type CreditCall = Movement & { type: 'credit'; kind: ClosingKind };
export type RollbackCall = Movement & { type: 'rollback'; debitId: string };
export type MovementCall = DebitCall | CreditCall | RollbackCall;
export type Call = MovementCall | (Account & { type: 'balance' });

export function rollbackOf(debit: DebitCall): RollbackCall {
  const { playerId, currency, roundId, amount, transactionId: debitId } = debit;
  return {
    type: 'rollback',
    playerId,
    currency,
    transactionId: uuidv7(),
    roundId,
    debitId,
    amount,
  };
}

export const FINAL_REFUSALS = ['insufficient_funds', 'limit_exceeded', 'player_blocked'] as const;

export type Answer =
  | { result: 'done'; balance: number }
  | { result: 'refused'; code: (typeof FINAL_REFUSALS)[number] }
  /** The call may or may not have taken effect. `status` is there if a whole reply came. */
  | { result: 'unknown'; cause: string; status?: number };

export interface Endpoint {
  url: string;
  secret: string;
}

export type SignedRequest = Outgoing;

export const PATIENCE_SECONDS = 5;

export function sign(to: Endpoint, call: Call, now = new Date()): SignedRequest {
  const body = JSON.stringify(call);
  const id = call.type === 'balance' ? uuidv7() : call.transactionId;
  const headers = {
    'content-type': 'application/json',
    'user-agent': USER_AGENT,
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(to.secret).sign(id, now, body),
  };
  return { url: `${to.url}/${call.type}`, headers, body };
}

/** Sends a request, once. It never throws: whatever goes wrong is an unknown result. */
export async function send(signed: SignedRequest, seconds = PATIENCE_SECONDS): Promise<Answer> {
  const reply = await postOnce(signed, seconds);
  return 'cause' in reply ? { result: 'unknown', ...reply } : answerOf(reply.status, reply.text);
}

function answerOf(status: number, text: string): Answer {
  const { balance, code: given } = fieldsOf(text);
  if (status === 200 && Number.isSafeInteger(balance)) {
    return { result: 'done', balance: balance as number };
  }
  const code = FINAL_REFUSALS.find((known) => known === given);
  if (status === 422 && code) return { result: 'refused', code };
  const cause = status === 200 ? 'status 200 without a whole balance' : `status ${status}`;
  return { result: 'unknown', cause, status };
}

function fieldsOf(text: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}

export function describeAnswer(answer: Answer): string {
  if (answer.result === 'done') return `a balance of ${answer.balance}`;
  return answer.result === 'refused' ? `a refusal as ${answer.code}` : answer.cause;
}
