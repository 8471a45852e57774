import { useEffect, useRef, useState } from 'preact/hooks';
import { MAX_SEATS } from '../../../game/engine';
import { IconButton } from '../../common/icon';
import { useLoaded } from '../../common/loading';
import { Table } from '../../table/table';
import { describeEvent } from '../../text/describe';
import { en } from '../../text/words';
import { api, read } from '../access';
import { moneyOf } from '../amounts';
import { Panel } from '../parts';
import { formatTime } from '../zone';
import type { CheckedRound } from './check-round';

const STEP_MS = 650;
const BARE_FELT = { dealer: { cards: [], total: 0, soft: false, hasHiddenCard: false }, seats: [] };

/** The replay opens at the first wrong event, or else at the last event. */
export function Replay({ round: { record, frames, suspects } }: { round: CheckedRound }) {
  const last = frames.length - 1;
  const [{ place, isStep }, setPosition] = useState({
    place: Math.min(last, ...suspects),
    isStep: false,
  });
  const [isPlaying, setPlaying] = useState(false);
  const list = useRef<HTMLOListElement>(null);
  const show = (wanted: number) =>
    setPosition({ place: Math.max(0, Math.min(last, wanted)), isStep: wanted === place + 1 });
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

  // Only the list scrolls: scrollIntoView would move the page away from the table.
  useEffect(() => {
    const item = list.current?.children[place] as HTMLElement | undefined;
    if (item) list.current?.scrollTo({ top: item.offsetTop - list.current.clientHeight / 2 });
  }, [place]);

  const money = moneyOf(record.currency);
  const params = { path: { tableId: record.tableId } };
  const { chips = [], feltColour } =
    useLoaded(() => read(api.GET('/tables/{tableId}', { params }))).data ?? {};
  const event = record.events[place];
  const seats = [record.terms.seats, ...(frames[last]?.seats.map(({ seat }) => seat) ?? [])];
  return (
    <>
      <section class="player" aria-label="Replay">
        <div class="screen">
          <Table
            look={{ words: en, money, chips, beatMs: 400, feltColour }}
            rules={record.rules}
            seatCount={Math.min(MAX_SEATS, Math.max(...seats))}
            felt={frames[place] ?? BARE_FELT}
            event={isStep ? event : undefined}
            active={event?.type === 'action_taken' ? event : null}
          />
        </div>
        <div class="transport">
          <IconButton icon="first" label="First event" onClick={() => jump(0)} />
          <IconButton icon="previous" label="Previous event" onClick={() => jump(place - 1)} />
          <IconButton
            icon={isPlaying ? 'pause' : 'play'}
            label={isPlaying ? 'Pause' : 'Play'}
            onClick={toggle}
          />
          <IconButton icon="next" label="Next event" onClick={() => jump(place + 1)} />
          <IconButton icon="last" label="Last event" onClick={() => jump(last)} />
          <input
            type="range"
            aria-label="Event"
            max={last}
            value={place}
            onInput={({ currentTarget }) => jump(currentTarget.valueAsNumber)}
          />
          <output>{event && describeEvent(en, money, event)}</output>
        </div>
      </section>
      <Panel title="Cards and decisions">
        <ol class="events" ref={list}>
          {record.events.map((item, index) => (
            <li
              key={index}
              data-type={item.type}
              class={suspects.has(item.seq) ? 'suspect' : undefined}
            >
              <button
                type="button"
                aria-current={index === place}
                title={item.sessionId && `Session ${item.sessionId}`}
                onClick={() => jump(index)}
              >
                <code>{item.seq}</code>
                <span>
                  {describeEvent(en, money, item)} {suspects.has(item.seq) && <b>(differs)</b>}
                </span>
                <code>{formatTime(item.at).slice(11) + item.at.slice(19, 23)}</code>
              </button>
            </li>
          ))}
        </ol>
      </Panel>
    </>
  );
}
