import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { useLoaded } from '../../common/loading';
import { ReplayTable, useReplayPosition } from '../../table/replay';
import { describeEvent } from '../../text/describe';
import { en } from '../../text/words';
import { api, read } from '../access';
import { moneyOf } from '../amounts';
import { Panel } from '../parts';
import { noteInAddress, route } from '../route';
import { formatTime } from '../zone';
import type { CheckedRound } from './check-round';

/** Browsers limit how often the address may change, so it waits for a dragged slider to rest. */
const ADDRESS_DELAY_MS = 150;

/** The replay opens at the event that the address names, or at the first wrong event, or else at the last event. */
export function Replay({ round: { record, frames, suspects, finish } }: { round: CheckedRound }) {
  const linked = route.peek().query.event ?? '';
  const position = useReplayPosition(
    frames.length,
    /^\d+$/.test(linked) ? Number(linked) : Math.min(...suspects),
  );
  const { place, jump } = position;
  const placeInAddress = useRef(place);
  const list = useRef<HTMLOListElement>(null);

  useLayoutEffect(() => {
    if (place === placeInAddress.current) return undefined;
    const timer = setTimeout(() => {
      placeInAddress.current = place;
      noteInAddress({ event: String(place) });
    }, ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [place]);

  // Only the list scrolls: scrollIntoView would move the page away from the table.
  useEffect(() => {
    const item = list.current?.children[place] as HTMLElement | undefined;
    if (item) list.current?.scrollTo({ top: item.offsetTop - list.current.clientHeight / 2 });
  }, [place]);

  const money = moneyOf(record.currency);
  const params = { path: { tableId: record.tableId } };
  const { chips = [], feltColour } =
    useLoaded(() => read(api.GET('/tables/{tableId}', { params }))).data ?? {};
  return (
    <>
      <ReplayTable
        position={position}
        look={{ words: en, money, chips, beatMs: 400, feltColour }}
        rules={record.rules}
        seatCount={record.terms.seats}
        events={record.events}
        frames={frames}
        finishedFrom={finish?.fromSeq}
      />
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
                  {describeEvent(en, money, item, finish?.fromSeq)}{' '}
                  {suspects.has(item.seq) && <b>(differs)</b>}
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
