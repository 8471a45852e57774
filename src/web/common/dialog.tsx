import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from './icon';
import './dialog.css';

interface DialogProps {
  title: string;
  /** Without `onClose`, the dialog cannot be dismissed. */
  onClose?: () => void;
  closeLabel?: string;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, closeLabel = 'Close', children }: DialogProps) {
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
      </div>
      <div class="dialog-body stack">{children}</div>
    </dialog>
  );
}
