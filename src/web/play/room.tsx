import { Table } from '../table/table';
import { wordFor } from '../text/describe';
import { Controls } from './controls';
import { Header } from './header';
import { LimitsSign } from './limits-sign';
import { Meters } from './meters';
import { isWon } from './model/felt-state';
import { Notices } from './notices';
import { Panel } from './panels/panels';
import { RealityCheck } from './panels/reality-check';
import { Prompt } from './prompt';
import { announcements } from './state/announcements';
import { chips, pending, pressSideSpot, pressSpot } from './state/bets';
import { isBusy } from './state/requests';
import { money, table, words } from './state/session';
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
      betting={phase === 'betting' ? { pending: pending.value, onSpot } : undefined}
    >
      <LimitsSign />
      {!isLaidOut && <Flourish key={round?.id} seats={winners} />}
    </Table>
  );
}

/** Celebrates a blackjack. Screen readers skip this, because the hand's label says the same. */
function Flourish({ seats }: { seats: number[] }) {
  const outcomes = view.value.felt.seats.flatMap(({ seat, hands }) =>
    seats.includes(seat) ? hands.map(({ outcome }) => outcome) : [],
  );
  const line = table.value.paytable.find(
    ({ outcome }) => outcome.endsWith('blackjack') && outcomes.some((made) => made === outcome),
  );
  if (!line) return null;
  return (
    <div key={line.outcome} class="flourish" data-outcome={line.outcome} aria-hidden="true">
      {wordFor(words.value.outcomes, line.outcome)} <b>{line.odds}</b>
    </div>
  );
}

const Announcements = () => (
  <div class="unseen" role="log">
    {announcements.value.map(({ key, sentence }) => (
      <p key={key}>{sentence}</p>
    ))}
  </div>
);
