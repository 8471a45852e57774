import { Table } from '../table/table';
import { Controls } from './controls';
import { Header } from './header';
import { Meters } from './meters';
import { RealityCheck } from './panels/reality-check';
import { Prompt } from './prompt';
import { Sign } from './sign';
import { announcements } from './state/announcements';
import { chips, pending, pressSpot } from './state/bets';
import { isAlarmed } from './state/fairness';
import { isBusy } from './state/moves';
import { notice } from './state/notice';
import { felt, mySeats, phase, shownEvents, turn } from './state/round';
import { isOffline } from './state/server';
import { money, table, words } from './state/session';
import { beatMs } from './state/settings';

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
    <RealityCheck />
    <Announcements />
  </div>
);

function Felt() {
  const { rules, seats, mode } = table.value;
  const onSpot = (seat: number) => {
    if (!isBusy.value) pressSpot(seat);
  };
  return (
    <Table
      look={{ words: words.value, money: money.value, chips: chips.value, beatMs: beatMs.value }}
      rules={rules}
      seatCount={seats}
      felt={felt.value}
      event={shownEvents.value.at(-1)}
      active={turn.value}
      marked={mode === 'shared' ? mySeats.value : []}
      betting={phase.value === 'betting' ? { pending: pending.value, onSpot } : undefined}
    >
      <Sign />
    </Table>
  );
}

const Notices = () => (
  <div class="notices" role="alert">
    {isAlarmed.value && <p class="alarm">{words.value.fairness.alarm}</p>}
    {isOffline.value && <p>{words.value.reconnecting}</p>}
    {notice.value && <p>{notice.value}</p>}
  </div>
);

const Announcements = () => (
  <div class="unseen" role="log">
    {announcements.value.map(({ key, sentence }) => (
      <p key={key}>{sentence}</p>
    ))}
  </div>
);
