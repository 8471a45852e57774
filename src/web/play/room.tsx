import { Table } from '../table/table';
import { Controls } from './controls';
import { CelebrationBanner } from './celebration-banner';
import { Header } from './header';
import { LimitsSign } from './limits-sign';
import { Meters } from './meters';
import { isWon } from './model/felt-state';
import { Notices } from './notices';
import { Panel } from './panels/panels';
import { RealityCheck } from './panels/reality-check';
import { Prompt } from './prompt';
import { announcements } from './state/announcements';
import { chips, moveChips, pending, pressSideSpot, pressSpot } from './state/bets';
import { celebration } from './state/playback';
import { isBusy } from './state/requests';
import { money, session, table, words } from './state/session';
import { beatMs } from './state/settings';
import { theme } from './state/theme';
import { view } from './state/view';

export const Room = () => (
  <div class="room">
    <Header />
    <main>
      <Felt />
      <Notices />
      <div class="rail">
        <Prompt />
        <Controls />
      </div>
    </main>
    <Meters />
    <Panel />
    <RealityCheck />
    <Announcements />
  </div>
);

function Felt() {
  const { rules, seats, mode, feltColour } = table.value;
  const { round, felt, events, phase, turn, focus, mySeats, isLaidOut, isPeeking } = view.value;
  const winners = round && isWon(round) ? mySeats : [];
  const onSpot = (seat: number, sideBetKind?: string) => {
    if (isBusy.value) return;
    if (sideBetKind) pressSideSpot(seat, sideBetKind);
    else pressSpot(seat);
  };
  const onMove = (from: number, to: number) => !isBusy.value && moveChips(from, to);
  return (
    <Table
      look={{
        words: words.value,
        money: money.value,
        chips: chips.value,
        beatMs: beatMs.value,
        feltColour,
        feltText: theme.value?.colours?.feltText,
      }}
      rules={rules}
      seatCount={seats}
      felt={felt}
      event={isLaidOut ? undefined : events.at(-1)}
      active={turn}
      focus={focus}
      isPeeking={isPeeking}
      mine={mode === 'shared' ? mySeats : undefined}
      winners={winners}
      betting={
        phase === 'betting'
          ? { pending: pending.value, held: session.value.heldSeats, onSpot, onMove }
          : undefined
      }
    >
      <LimitsSign />
      {celebration.value && <CelebrationBanner key={round?.id} {...celebration.value} />}
    </Table>
  );
}

const Announcements = () => (
  <div class="unseen" role="log">
    {announcements.value.map(({ key, sentence }) => (
      <p key={key}>{sentence}</p>
    ))}
  </div>
);
