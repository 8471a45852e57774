import type { ComponentChildren } from 'preact';
import { postToCasino } from './state/frame';
import { launch } from './state/launch';
import { session, words } from './state/session';

/** The cashier opens in another tab, so that the table stays open. */
export function CashierLink({ children, look }: { children: ComponentChildren; look?: string }) {
  const { cashierUrl } = session.value;
  if (!cashierUrl) return null;
  return (
    <a
      class={look}
      href={cashierUrl}
      target="_blank"
      rel="noreferrer"
      title={words.value.cashier}
      onClick={() => postToCasino({ type: 'cashier' })}
    >
      {children}
    </a>
  );
}

export function WayBack() {
  const { fromLobby, lobbyUrl } = launch.value ?? {};
  if (fromLobby)
    return (
      <button type="button" class="button primary" onClick={() => history.back()}>
        {words.value.lobby.title}
      </button>
    );
  if (!lobbyUrl) return null;
  return (
    <a
      class="button primary"
      href={lobbyUrl}
      target="_top"
      onClick={() => postToCasino({ type: 'exit' })}
    >
      {words.value.backToCasino}
    </a>
  );
}
