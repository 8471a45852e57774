import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from './icon';
import './dialog.css';

interface DialogProps {
  title: string;
  /** Without `onClose`, the dialog cannot be dismissed. */
  onClose?: () => void;
  closeLabel?: string;
  /** This stays in view under the title while the rest scrolls. */
  banner?: ComponentChildren;
  children: ComponentChildren;
}

/** For a button inside a dialog. A form with `method="dialog"` would be blocked in a sandboxed frame. */
export const closeDialog = ({ currentTarget }: { currentTarget: HTMLElement }): void =>
  currentTarget.closest('dialog')?.close();

export function Dialog({ title, onClose, closeLabel = 'Close', banner, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const open = () => dialog.current?.showModal();
  const close = () => dialog.current?.close();
  useLayoutEffect(open, []);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={heading}
      onClose={onClose ?? open}
      onMouseDown={({ target }) => onClose && target === dialog.current && close()}
    >
      <div class="dialog-head">
        <h2 id={heading}>{title}</h2>
        {onClose && <IconButton icon="close" label={closeLabel} onClick={close} />}
        {banner}
      </div>
      <div class="dialog-body stack">{children}</div>
    </dialog>
  );
}
