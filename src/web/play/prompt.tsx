import { useEffect } from 'preact/hooks';
import type { Round } from '#client';
import { closeDialog } from '../common/dialog';
import { formatDuration } from '../common/time';
import { playEffect } from './audio/effects';
import { isWon } from './model/felt-state';
import { mayBeTried } from './model/obstacles';
import { describeResult } from './sentences';
import { announceTurn } from './state/announcements';
import { obstacle, pending } from './state/bets';
import { secondsUntil, table, words } from './state/session';
import { view } from './state/view';

/** A solo table waits a day by default, and such a long countdown is not shown. */
const MAX_CLOCK_SECONDS = 600;
const URGENT_SECONDS = 5;

interface Message {
  text: string;
  won?: boolean;
  clock?: { until: string; seconds: number };
}

function turnMessage({ seat, deadline }: NonNullable<Round['turn']>): Message {
  const { myTurn, round } = view.value;
  const texts = words.value;
  const mine = round?.status === 'insurance' ? texts.insuranceOffered({ seat }) : texts.yourTurn;
  const text = myTurn ? mine : texts.waitingFor({ seat });
  return { text, clock: { until: deadline, seconds: table.value.turnSeconds } };
}

function message(): Message {
  const { mode, bettingSeconds, minRoundSeconds } = table.value;
  const { round, phase, turn, isLaidOut, isPeeking, isBehind } = view.value;
  const texts = words.value;
  const until = obstacle.value?.reason === 'too_soon' && obstacle.value.until;
  const pace = until ? { until, seconds: minRoundSeconds } : undefined;
  if (round && phase === 'over') {
    const result = describeResult(round, { isPast: isLaidOut });
    const text = pace ? `${result} · ${texts.nextBetIn}` : result;
    return { text, won: isWon(round), clock: pace };
  }
  if (turn) return turnMessage(turn);
  const isStopped = obstacle.value !== null && !mayBeTried(obstacle.value);
  const mustConfirm = mode === 'shared' && pending.value.length > 0 && !isStopped;
  if (round?.bettingClosesAt) {
    const clock = { until: round.bettingClosesAt, seconds: bettingSeconds };
    return { text: mustConfirm ? texts.confirmBet : texts.bettingCloses, clock };
  }
  if (isBehind && !round) return { text: texts.loading };
  if (phase !== 'betting') return { text: isPeeking ? texts.peeking : '' };
  if (pace) return { text: texts.nextBetIn, clock: pace };
  if (['player_blocked', 'table_closed', 'round_elsewhere'].includes(obstacle.value?.reason ?? ''))
    return { text: '' };
  return { text: mustConfirm ? texts.confirmBet : texts.placeBets };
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
      {formatDuration(left)}
    </span>
  );
}

/** The player's turn and its clock, for a dialog. The button closes the dialog. */
export function TurnReminder() {
  const { myTurn } = view.value;
  if (!myTurn || secondsUntil(myTurn.deadline) > MAX_CLOCK_SECONDS) return null;
  const { text, clock } = turnMessage(myTurn);
  return (
    <div class="turn-reminder">
      <span role="alert">{text}</span>
      {clock && <Clock {...clock} />}
      <button type="button" class="button primary" onClick={closeDialog}>
        {words.value.backToTable}
      </button>
    </div>
  );
}

/** One line on what the table is waiting for, or how the round went. */
export function Prompt() {
  const { myTurn } = view.value;
  useEffect(() => {
    if (!myTurn) return;
    announceTurn(view.value.events, myTurn);
    if (table.value.mode === 'shared') playEffect('turn');
  }, [myTurn?.step]);
  const { text, won, clock } = message();
  return (
    <div class={won ? 'prompt won' : 'prompt'} data-silent={text === ''}>
      <span role="status">{text}</span>
      {clock && <Clock {...clock} />}
    </div>
  );
}
