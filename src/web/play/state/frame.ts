import { computed, effect } from '@preact/signals';
import { isMine } from '../model/client-state';
import type { Phase } from '../model/view';
import { session } from './session';
import { ticket } from './ticket';
import { view } from './view';

type Message =
  | { type: 'ready'; tableId: string; sessionId: string }
  | { type: 'round_started'; roundId: string }
  | { type: 'round_ended'; roundId: string; status: string; staked: number; paid: number }
  | { type: 'balance'; balance: number; owed: number; currency: string }
  | { type: 'cashier' | 'exit' };

/** The browser drops it unless the page around this one is of the lobby's origin. */
export function tellCasino(message: Message): void {
  const lobbyUrl = ticket.peek()?.lobbyUrl;
  if (lobbyUrl && window.parent !== window)
    window.parent.postMessage({ source: 'ventuno', ...message }, new URL(lobbyUrl).origin);
}

/** In step with the felt, so that the casino's own display gives no result away. */
export function keepCasinoTold(): void {
  const { id, table } = session.peek();
  tellCasino({ type: 'ready', tableId: table.id, sessionId: id });

  /** The player's round on the felt. It may be over already, if it ended while the page was closed. */
  const played = (wanted: Phase) =>
    computed(() => {
      const { round, phase } = view.value;
      return round && isMine(round) && phase === wanted ? round : null;
    });
  const [playing, ended] = [played('playing'), played('over')];
  const startedId = computed(() => playing.value?.id);
  effect(() => {
    if (startedId.value) tellCasino({ type: 'round_started', roundId: startedId.value });
  });
  effect(() => {
    if (!ended.value) return;
    const { id: roundId, status, staked, paid } = ended.value;
    tellCasino({ type: 'round_ended', roundId, status, staked, paid });
  });

  const [balance, owed] = [computed(() => view.value.balance), computed(() => view.value.owed)];
  effect(() => {
    if (balance.value === null) return;
    tellCasino({
      type: 'balance',
      balance: balance.value,
      owed: owed.value,
      currency: table.currency,
    });
  });
}
