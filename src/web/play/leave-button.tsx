import { useState } from 'preact/hooks';
import { closeDialog } from '../common/dialog';
import { IconButton } from '../common/icon';
import { leave } from './state/connection';
import { isBusy } from './state/requests';
import { words } from './state/session';
import { view } from './state/view';
import { TableDialog } from './table-dialog';

/** It asks first while the player has a round in play, or a bet on its way. */
export function LeaveButton() {
  const [isAsking, setAsking] = useState(false);
  const text = words.value;
  const isInPlay = view.value.unfinished.length > 0 || view.value.isBehind || isBusy.value;
  return (
    <>
      <IconButton
        icon="leave"
        label={text.leave}
        onClick={() => (isInPlay ? setAsking(true) : void leave())}
      />
      {isAsking && (
        <TableDialog title={text.leave} onClose={() => setAsking(false)}>
          {isInPlay && <p>{text.leaveInHand}</p>}
          <div class="row">
            <button type="button" class="button" onClick={() => void leave()}>
              {text.leave}
            </button>
            <button type="button" class="button primary" autofocus onClick={closeDialog}>
              {text.reality.keepPlaying}
            </button>
          </div>
        </TableDialog>
      )}
    </>
  );
}
