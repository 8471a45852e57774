import { useSignalEffect } from '@preact/signals';
import type { Round } from '../api/types';
import { duration } from '../common/time';
import { playEffect } from './audio/effects';
import { announce } from './state/announcements';
import { felt, myTurn, phase, round, turn } from './state/round';
import { money, secondsUntil, session, table, words } from './state/session';

/** A solo table waits a day by default, which is no clock to show. */
const MAX_CLOCK_SECONDS = 600;
const URGENT_SECONDS = 5;

interface Message {
  text: string;
  won?: boolean;
  clock?: { until: string; seconds: number };
}

function resultOf({ status, staked, paid }: Round): Message {
  const { roundVoid, roundOver, youWon, youLost, brokeEven } = words.value;
  if (status === 'void') return { text: roundVoid };
  if (staked === 0) return { text: roundOver };
  if (paid === staked) return { text: brokeEven };
  const net = money.value.full(Math.abs(paid - staked));
  return paid > staked ? { text: youWon(net), won: true } : { text: youLost(net) };
}

function message(): Message {
  const { status, bettingSeconds, turnSeconds, minRoundSeconds } = table.value;
  const { blocked, nextBetAt } = session.value;
  const said = words.value;
  if (round.value && phase.value === 'over') return resultOf(round.value);
  if (turn.value) {
    const mine = round.value?.status === 'insurance' ? said.insuranceOffered : said.yourTurn;
    const text = myTurn.value ? mine : said.waitingFor(turn.value.seat);
    return { text, clock: { until: turn.value.deadline, seconds: turnSeconds } };
  }
  const closesAt = round.value?.bettingClosesAt;
  if (closesAt)
    return { text: said.bettingCloses, clock: { until: closesAt, seconds: bettingSeconds } };
  if (phase.value !== 'betting') return { text: '' };
  if (blocked) return { text: said.refusals.player_blocked };
  if (status !== 'open') return { text: said.refusals.table_closed };
  if (nextBetAt && secondsUntil(nextBetAt) > 0)
    return { text: said.nextBetIn, clock: { until: nextBetAt, seconds: minRoundSeconds } };
  return { text: said.placeBets };
}

function Clock({ until, seconds }: NonNullable<Message['clock']>) {
  const left = secondsUntil(until);
  if (left > MAX_CLOCK_SECONDS) return null;
  return (
    <span
      class={left <= URGENT_SECONDS ? 'clock urgent' : 'clock'}
      role="timer"
      style={{ '--left': left / seconds }}
    >
      {duration(left)}
    </span>
  );
}

function callPlayer({ seat, hand }: NonNullable<Round['turn']>): void {
  const total = felt.peek().seats.find((other) => other.seat === seat)?.hands[hand]?.total;
  announce(`${words.peek().seat(seat)}: ${words.peek().total} ${total ?? ''}`);
  if (table.peek().mode === 'shared') playEffect('turn');
}

/** One line on what the table is waiting for, or how the round went. */
export function Prompt() {
  useSignalEffect(() => {
    const mine = myTurn.value;
    if (mine) queueMicrotask(() => callPlayer(mine));
  });
  const { text, won, clock } = message();
  return (
    <div class={won ? 'prompt won' : 'prompt'} data-silent={text === ''}>
      <span role="status">{text}</span>
      {clock && <Clock {...clock} />}
    </div>
  );
}
