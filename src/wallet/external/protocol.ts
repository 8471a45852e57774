import { Webhook } from 'standardwebhooks';
import { Agent, request } from 'undici';
import { v7 as uuidv7 } from 'uuid';
import { isObject } from '../../platform/http/kinds';
import type { ClosingKind, StakeKind } from '../ledger-entry.entity';

interface Addressed {
  playerId: string;
  currency: string;
}

interface Movement extends Addressed {
  transactionId: string;
  roundId: string;
  amount: number;
}

export type DebitCall = Movement & { type: 'debit'; sessionId: string; kind: StakeKind };
export type CreditCall = Movement & { type: 'credit'; kind: ClosingKind };
export type RollbackCall = Movement & { type: 'rollback'; debitId: string };
export type MovementCall = DebitCall | CreditCall | RollbackCall;
export type Call = MovementCall | (Addressed & { type: 'balance' });

export const FINAL_REFUSALS = ['insufficient_funds', 'limit_exceeded', 'player_blocked'] as const;

export type Answer =
  | { result: 'done'; balance: number }
  | { result: 'refused'; code: (typeof FINAL_REFUSALS)[number] }
  /** The call may or may not have taken effect. */
  | { result: 'unknown'; cause: string };

export interface Endpoint {
  url: string;
  secret: string;
}

export const PATIENCE_SECONDS = 5;
const MAX_REPLY_BYTES = 16 * 1024;

// Its own agent: no redirects, and no proxy from the environment.
const dispatcher = new Agent({ maxResponseSize: MAX_REPLY_BYTES, keepAliveTimeout: 2000 });

/** Sends one signed call, once. It never throws: whatever goes wrong is an unknown result. */
export async function callWallet(
  to: Endpoint,
  call: Call,
  seconds = PATIENCE_SECONDS,
): Promise<Answer> {
  const body = JSON.stringify(call);
  const id = call.type === 'balance' ? uuidv7() : call.transactionId;
  const now = new Date();
  const signal = AbortSignal.timeout(seconds * 1000);
  try {
    const reply = await request(`${to.url}/${call.type}`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
        'webhook-signature': new Webhook(to.secret).sign(id, now, body),
      },
      body,
      dispatcher,
      signal,
    });
    return answerOf(reply.statusCode, await reply.body.text());
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    const cause = signal.aborted
      ? `no answer in ${seconds} s`
      : `no usable answer (${code ?? name})`;
    return { result: 'unknown', cause };
  }
}

function answerOf(status: number, text: string): Answer {
  const { balance, code: given } = fieldsOf(text);
  if (status === 200 && Number.isSafeInteger(balance)) {
    return { result: 'done', balance: balance as number };
  }
  const code = FINAL_REFUSALS.find((known) => known === given);
  if (status === 422 && code) return { result: 'refused', code };
  const cause = status === 200 ? 'status 200 without a whole balance' : `status ${status}`;
  return { result: 'unknown', cause };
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
  return answer.result === 'refused' ? `refused as ${answer.code}` : answer.cause;
}
