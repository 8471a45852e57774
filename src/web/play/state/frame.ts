import { computed, effect } from '@preact/signals';
import { isMine } from '#client';
import type { View } from '../model/view';
import { launch } from './launch';
import { view } from './view';

type Message =
  | { type: 'ready'; tableId: string; sessionId: string }
  | { type: 'round_started'; roundId: string }
  | { type: 'round_ended'; roundId: string; status: string; staked: number; paid: number }
  | {
      type: 'balance';
      balance: number;
      isLastKnown?: true;
      bonusBalance?: number;
      owed: number;
      currency: string;
    }
  | { type: 'cashier' | 'exit' };

/** The browser drops the message unless the parent page has the lobby's origin. */
export function postToCasino(message: Message): void {
  const lobbyUrl = launch.peek()?.lobbyUrl;
  if (lobbyUrl && window.parent !== window)
    window.parent.postMessage({ source: 'ventuno', ...message }, new URL(lobbyUrl).origin);
}

/** The round may be over already when the page opens, and then only its end is posted. */
function roundMessage({ round, phase }: View): Message | null {
  if (!round || !isMine(round)) return null;
  const { id: roundId, status, staked, paid } = round;
  if (phase === 'playing') return { type: 'round_started', roundId };
  return { type: 'round_ended', roundId, status, staked, paid };
}

const balanceMessage = ({
  balance,
  isBalanceLastKnown,
  bonusBalance,
  owed,
  session,
}: View): Message | null =>
  balance === null
    ? null
    : {
        type: 'balance',
        balance,
        isLastKnown: isBalanceLastKnown || undefined,
        bonusBalance,
        owed,
        currency: session.table.currency,
      };

/** The messages follow the felt, so that the casino's own display reveals no result early. */
export function startPostingToCasino(): void {
  const { id, table } = view.peek().session;
  postToCasino({ type: 'ready', tableId: table.id, sessionId: id });
  for (const messageFor of [roundMessage, balanceMessage]) {
    // Comparing the text posts each message only when its content changes.
    const json = computed(() => JSON.stringify(messageFor(view.value)));
    effect(() => {
      const message = JSON.parse(json.value) as Message | null;
      if (message) postToCasino(message);
    });
  }
}
