import { useState } from 'preact/hooks';
import { useLoaded } from '../../common/loading';
import { words } from '../state/session';
import './sandbox-button.css';

/** The panel is a file of its own, so that only a sandbox's page loads it. */
export function SandboxButton() {
  const { data: loaded } = useLoaded(() => import('./sandbox-panel'));
  const [isOpen, setOpen] = useState(false);
  const { title, banner } = words.value.sandbox;
  return (
    <>
      <button type="button" class="sandbox" title={banner} onClick={() => setOpen(true)}>
        {title}
      </button>
      {isOpen && loaded && <loaded.SandboxPanel onClose={() => setOpen(false)} />}
    </>
  );
}
