import { useState } from 'preact/hooks';
import { IconButton } from '../common/icon';
import { useLoaded } from '../common/loading';
import { Dialog } from './panels/dialog';
import { Fairness } from './panels/fairness';
import { Help } from './panels/help';
import { History } from './panels/history';
import { Settings } from './panels/settings';
import { isAlarmed, lastChecked } from './state/fairness';
import { api, ask, ending } from './state/server';
import { table, words } from './state/session';
import { isOffered, SWITCHES } from './state/settings';
import { ticket } from './state/token';

const PANELS = [
  { name: 'fairness', icon: 'shield', Content: Fairness },
  { name: 'history', icon: 'history', Content: History },
  { name: 'help', icon: 'help', Content: Help },
  { name: 'settings', icon: 'wrench', Content: Settings },
] as const;

export function Header() {
  const [open, setOpen] = useState<(typeof PANELS)[number] | null>(null);
  const { gameId } = table.value;
  const game = useLoaded(
    () => ask((signal) => api.GET('/games/{gameId}', { params: { path: { gameId } }, signal })),
    [gameId],
  );
  const hasSettings = isOffered('speed') || SWITCHES.some(isOffered);
  return (
    <header>
      <span class="brand">Ventuno</span>
      <h1>{game.data?.name ?? gameId}</h1>
      <nav data-fair={isAlarmed.value ? false : lastChecked.value?.ok}>
        {PANELS.filter(({ name }) => name !== 'settings' || hasSettings).map((panel) => (
          <IconButton
            key={panel.name}
            icon={panel.icon}
            label={words.value[panel.name].title}
            onClick={() => setOpen(panel)}
          />
        ))}
        {ticket.value?.fromLobby && (
          <IconButton
            icon="leave"
            label={words.value.leave}
            onClick={() => (ending.value = 'left')}
          />
        )}
      </nav>
      {open && (
        <Dialog title={words.value[open.name].title} onClose={() => setOpen(null)}>
          <open.Content />
        </Dialog>
      )}
    </header>
  );
}
