import { computed } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { findExclusion } from './model/obstacles';
import { postToCasino } from './state/frame';
import { launch } from './state/launch';
import { now, session, words } from './state/session';
import { theme } from './state/theme';

interface LinkProps {
  children: ComponentChildren;
  look?: string;
}

/** A page of the casino opens in another tab, so that the table stays open. */
export function OutsideLink({
  href,
  look,
  ...link
}: LinkProps & { href?: string | null; title?: string; onClick?: () => void }) {
  return href ? <a class={look} href={href} target="_blank" rel="noreferrer" {...link} /> : null;
}

const isExcluded = computed(() => findExclusion(session.value, now.value) !== null);

/** An excluded player is not asked to deposit. */
export const CashierLink = (link: LinkProps) => (
  <OutsideLink
    href={isExcluded.value ? null : session.value.cashierUrl}
    title={words.value.cashier}
    onClick={() => postToCasino({ type: 'cashier' })}
    {...link}
  />
);

export function ThemeLinks() {
  const { helpUrl, responsibleGamblingUrl } = theme.value ?? {};
  if (!helpUrl && !responsibleGamblingUrl) return null;
  return (
    <div class="row">
      <OutsideLink look="button" href={helpUrl}>
        {words.value.links.help}
      </OutsideLink>
      <OutsideLink look="button" href={responsibleGamblingUrl}>
        {words.value.links.responsibleGambling}
      </OutsideLink>
    </div>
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
