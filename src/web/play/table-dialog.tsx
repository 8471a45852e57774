import type { ComponentChildren } from 'preact';
import { Dialog } from '../common/dialog';
import { TurnReminder } from './prompt';
import { words } from './state/session';

interface TableDialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** A dialog hides the prompt, so it shows the player's turn itself. */
export const TableDialog = ({ title, onClose, children }: TableDialogProps) => (
  <Dialog title={title} closeLabel={words.value.close} onClose={onClose} banner={<TurnReminder />}>
    {children}
  </Dialog>
);
