import { useEffect, useState } from 'preact/hooks';
import type { Frame } from '../../evidence';
import { MAX_SEATS } from '../../game/engine';
import type { RoundEvent } from '../api/types';
import { IconButton } from '../common/icon';
import { describeEvent } from '../text/describe';
import { Table, type TableProps } from './table';
import './replay.css';

const STEP_MS = 650;
const BARE_FELT = { dealer: { cards: [], total: 0, soft: false, hasHiddenCard: false }, seats: [] };

export type ReplayPosition = ReturnType<typeof useReplayPosition>;

/** Which of a round's events is shown. Only a step to the next event is animated. */
export function useReplayPosition(eventCount: number, first = eventCount) {
  const last = eventCount - 1;
  const clamp = (wanted: number) => Math.max(0, Math.min(last, wanted));
  const [{ place, isStep }, setPosition] = useState({ place: clamp(first), isStep: false });
  const [isPlaying, setPlaying] = useState(false);
  const show = (wanted: number) =>
    setPosition({ place: clamp(wanted), isStep: wanted === place + 1 });
  const jump = (wanted: number) => {
    setPlaying(false);
    show(wanted);
  };
  const toggle = () => {
    if (!isPlaying && place === last) show(0);
    setPlaying(!isPlaying);
  };

  useEffect(() => {
    if (place === last) setPlaying(false);
    if (!isPlaying) return undefined;
    const timer = setTimeout(() => show(place + 1), STEP_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, place]);

  return { place, last, isStep, isPlaying, jump, toggle };
}

interface ReplayProps extends Pick<TableProps, 'look' | 'rules' | 'seatCount' | 'mine'> {
  position: ReplayPosition;
  events: RoundEvent[];
  frames: Frame[];
  /** The first event that staff played, if they finished the round. */
  finishedFrom?: number | null;
}

/** The table after one event, with the buttons that move through the round. */
export function ReplayTable({
  position,
  events,
  frames,
  finishedFrom,
  seatCount,
  ...table
}: ReplayProps) {
  const { place, last, isStep, isPlaying, jump, toggle } = position;
  const { words, money } = table.look;
  const text = words.document;
  const event = events[place];
  // An edited record may have a bet on a seat that its table lacks.
  const seats = [seatCount, ...(frames[last]?.seats.map(({ seat }) => seat) ?? [])];
  return (
    <section class="player" aria-label={text.replay}>
      <div class="screen">
        <Table
          {...table}
          seatCount={Math.min(MAX_SEATS, Math.max(...seats))}
          felt={frames[place] ?? BARE_FELT}
          event={isStep ? event : undefined}
          active={event?.type === 'action_taken' ? event : null}
        />
      </div>
      <div class="transport" dir="ltr">
        <IconButton icon="first" label={text.first} onClick={() => jump(0)} />
        <IconButton icon="previous" label={text.previous} onClick={() => jump(place - 1)} />
        <IconButton
          icon={isPlaying ? 'pause' : 'play'}
          label={isPlaying ? text.pause : text.play}
          onClick={toggle}
        />
        <IconButton icon="next" label={text.next} onClick={() => jump(place + 1)} />
        <IconButton icon="last" label={text.last} onClick={() => jump(last)} />
        <input
          type="range"
          aria-label={text.position}
          max={last}
          value={place}
          onInput={({ currentTarget }) => jump(currentTarget.valueAsNumber)}
        />
        <output>{event && describeEvent(words, money, event, finishedFrom)}</output>
      </div>
    </section>
  );
}
