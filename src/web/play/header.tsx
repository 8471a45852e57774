import { fallbacksOf } from '../../text';
import { Icon, IconButton } from '../common/icon';
import { Brand } from '../table/theme';
import { LeaveButton } from './leave-button';
import { CashierLink, OutsideLink } from './links';
import { openPanel, type PanelName, PANELS } from './panels/panels';
import { SandboxButton } from './sandbox/sandbox-button';
import { isFair } from './state/fairness';
import { session, table, words } from './state/session';
import { isOffered, SWITCHES } from './state/settings';
import { theme } from './state/theme';

export function Header() {
  const { name } = table.value;
  const { locale, sandbox } = session.value;
  const hasSettings = isOffered('speed') || SWITCHES.some(isOffered);
  const panels = (Object.keys(PANELS) as PanelName[]).filter(
    (panel) => panel !== 'settings' || hasSettings,
  );
  return (
    <header>
      <Brand theme={theme.value} />
      <h1>{[locale, ...fallbacksOf(locale)].map((tag) => name[tag]).find(Boolean)}</h1>
      {sandbox && <SandboxButton />}
      <nav data-fair={isFair.value}>
        {panels.map((panel) => (
          <IconButton
            key={panel}
            icon={PANELS[panel].icon}
            label={words.value[panel].title}
            onClick={() => (openPanel.value = panel)}
          />
        ))}
        <OutsideLink
          look="icon-button"
          href={theme.value?.responsibleGamblingUrl}
          title={words.value.links.responsibleGambling}
        >
          <Icon name="heart" />
        </OutsideLink>
        <CashierLink look="icon-button">
          <Icon name="wallet" />
        </CashierLink>
        <LeaveButton />
      </nav>
    </header>
  );
}
