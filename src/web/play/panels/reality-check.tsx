import { computed } from '@preact/signals';
import { Dialog } from '../../common/dialog';
import { Facts } from '../../common/facts';
import { formatDuration } from '../../common/time';
import { OutsideLink } from '../links';
import { leave } from '../state/connection';
import { passRealityCheck } from '../state/moves';
import { notice } from '../state/notice';
import { money, secondsPlayed, secondsUntil, session, words } from '../state/session';
import { theme } from '../state/theme';
import { view } from '../state/view';

/** The reality check never interrupts a hand. */
const isDue = computed(() => {
  const dueAt = session.value.realityCheckDueAt;
  return dueAt !== null && secondsUntil(dueAt) === 0 && view.value.phase !== 'playing';
});

export function RealityCheck() {
  if (!isDue.value) return null;
  const text = words.value;
  const { totals, netResult } = view.value;
  return (
    <Dialog title={text.reality.title}>
      {/* The text takes the focus, so that a key meant for the table presses no button. */}
      <p tabIndex={-1} autofocus>
        {text.reality.intro}
      </p>
      <Facts
        class="facts totals"
        of={[
          [text.timePlayed, formatDuration(secondsPlayed.value)],
          [text.rounds, totals.rounds],
          [text.bet, money.value.full(totals.staked)],
          [text.netResult, money.value.signed(netResult)],
        ]}
      />
      {notice.value && (
        <p class="bad" role="alert">
          {notice.value.sentence}
        </p>
      )}
      <div class="row">
        <button type="button" class="button" onClick={() => void leave()}>
          {text.leave}
        </button>
        <button type="button" class="button" onClick={() => void passRealityCheck()}>
          {text.reality.keepPlaying}
        </button>
      </div>
      <OutsideLink href={theme.value?.responsibleGamblingUrl}>
        {text.links.responsibleGambling}
      </OutsideLink>
    </Dialog>
  );
}
