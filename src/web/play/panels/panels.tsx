import { signal } from '@preact/signals';
import { words } from '../state/session';
import { TableDialog } from '../table-dialog';
import { Fairness } from './fairness';
import { Help } from './help';
import { History } from './history';
import { Settings } from './settings';

export const PANELS = {
  fairness: { icon: 'shield', Content: Fairness },
  history: { icon: 'history', Content: History },
  help: { icon: 'help', Content: Help },
  settings: { icon: 'wrench', Content: Settings },
} as const;

export type PanelName = keyof typeof PANELS;

export const openPanel = signal<PanelName | null>(null);

export function Panel() {
  const name = openPanel.value;
  if (!name) return null;
  const { Content } = PANELS[name];
  return (
    <TableDialog title={words.value[name].title} onClose={() => (openPanel.value = null)}>
      <Content />
    </TableDialog>
  );
}
