import type { Endpoint } from '../../../infra/http';
import {
  type Addressed,
  type Answer,
  type Call,
  type DebitCall,
  describeAnswer,
  send,
  sign,
  type SignedCall,
} from '../protocol';
import { betOf } from './calls';

export const STAKE = 100;

/** The wallet did not do what the protocol asks. */
export class WalletFault extends Error {}

/** By name, in the order in which they run. */
export type Cases = Record<string, (check: CheckRun) => Promise<unknown>>;

/** The calls of one case. An expected balance is given as a change from `opening`. */
export class CheckRun {
  /** The calls that were sent and may have taken effect, by `transactionId`. */
  readonly sent = new Map<string, { call: Call; isDone: boolean }>();
  /** Advice for the wallet's author. A note does not fail the case. */
  readonly notes = new Set<string>();

  constructor(
    readonly endpoint: Endpoint,
    readonly account: Addressed,
    readonly opening: number,
  ) {}

  bet(amount = STAKE): DebitCall {
    return betOf(this.account, [{ wager: 'main', amount }]);
  }

  async send(call: Call, request: SignedCall = sign(this.endpoint, call)): Promise<Answer> {
    const answer = await send(request);
    if (call.type !== 'balance' && !isTurnedDown(answer)) {
      const isDone = answer.result === 'done' || !!this.sent.get(call.transactionId)?.isDone;
      this.sent.set(call.transactionId, { call, isDone });
    }
    return answer;
  }

  /** The call's answer must show this change, and so must a balance call after it. */
  async expectMove(call: Call, change: number): Promise<void> {
    await this.expectAnswer(call, change);
    await this.expectBalance(change, `after the ${call.type}`);
  }

  async expectAnswer(call: Call, change: number, when = `from the ${call.type}`): Promise<void> {
    const answer = await this.send(call);
    const balance = this.opening + change;
    if (answer.result === 'done' && answer.balance === balance) return;
    throw new WalletFault(`expected a balance of ${balance} ${when}, but ${got(answer)}`);
  }

  async expectBalance(change: number, when: string): Promise<void> {
    await this.expectAnswer({ type: 'balance', ...this.account }, change, when);
  }

  async expectRefusal(call: Call, what: string, request?: SignedCall): Promise<void> {
    const answer = await this.send(call, request);
    if (isTurnedDown(answer)) return;
    throw new WalletFault(`expected a 4xx status for ${what}, but ${got(answer)}`);
  }
}

export const got = (answer: Answer): string => `got ${describeAnswer(answer)}`;

export function isTurnedDown(answer: Answer): boolean {
  if (answer.result !== 'unknown') return answer.result === 'refused';
  return answer.status !== undefined && answer.status >= 400 && answer.status < 500;
}
