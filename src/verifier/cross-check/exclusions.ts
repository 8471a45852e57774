import { type BookEntry, type EntryOf, type RoundRecord, show } from '../../evidence';
import { type Fields, isBet, isStake } from '../../game/engine';
import { type Anomaly, fault } from '../findings';
import { getOrInsert } from '../maps';

/** An exclusion or a closing. `id` is that of the exclusion, or of the change that closed play. */
interface Period {
  id: string;
  from: string;
  until: string | null;
}

export interface SavedExclusions {
  byPlayer: [playerId: string, Period[]][];
  byTable: [tableId: string, Period[]][];
  ofAllPlay: Period[];
}

/**
 * A closing is dated before it commits, and bets do not wait for it. An exclusion needs no such
 * allowance, because it is dated under the player's lock, which every stake must pass.
 */
const CLOSING_COMMIT_MS = 10_000;
const RACE = 'the bet may have been under way when play closed';

/** The exclusions and closings in the books, against which each stake is checked. */
export class Exclusions {
  private readonly byPlayer: Map<string, Period[]>;
  private readonly byTable: Map<string, Period[]>;
  private readonly ofAllPlay: Period[];

  constructor(saved?: SavedExclusions) {
    const { byPlayer, byTable, ofAllPlay = [] } = { ...structuredClone(saved) };
    this.byPlayer = new Map(byPlayer);
    this.byTable = new Map(byTable);
    this.ofAllPlay = ofAllPlay;
  }

  add(entry: BookEntry): void {
    if (entry.type !== 'change') return;
    const { subject, subjectId, action } = entry;
    if (subject === 'operator') addStatus(this.ofAllPlay, entry);
    else if (subject === 'table') addStatus(getOrInsert(this.byTable, subjectId, []), entry);
    else if (subject === 'player' && ['excluded', 'exclusion_lifted'].includes(action))
      addExclusion(getOrInsert(this.byPlayer, subjectId, []), entry);
  }

  /** An exclusion stops every stake. A closing stops only bets, so that open rounds can be finished. */
  *findBreaches({ tableId, players, events }: RoundRecord): Generator<Anomaly> {
    const closings = [
      ['all play', this.ofAllPlay],
      [`table ${tableId}`, this.byTable.get(tableId) ?? []],
    ] as const;
    for (const event of events) {
      if (!isStake(event) || event.amount === 0) continue;
      const { seq, seat, at } = event;
      const field = `events[${seq}]`;
      const playerId = players.find(({ seats }) => seats.includes(seat))?.playerId ?? '';
      const exclusion = this.byPlayer.get(playerId)?.find((period) => contains(period, at));
      if (exclusion) {
        const message = `${show(playerId)} staked at ${at}, during exclusion ${exclusion.id}, ${inWords(exclusion)}`;
        yield { found: fault('exclusions', field, message), at };
      }
      if (!isBet(event)) continue;
      for (const [what, periods] of closings) {
        // Closings follow one another, so only the last that had begun can contain the bet.
        const closing = periods.findLast(({ from }) => Date.parse(from) < Date.parse(at));
        if (!closing || !contains(closing, at)) continue;
        const message = `${show(playerId)} bet at ${at}, while ${what} was closed ${inWords(closing)}`;
        const mayBeRace = Date.parse(at) - Date.parse(closing.from) <= CLOSING_COMMIT_MS;
        yield {
          found: fault('exclusions', field, message),
          at,
          excuse: mayBeRace ? RACE : undefined,
        };
      }
    }
  }

  saved(): SavedExclusions {
    return { byPlayer: [...this.byPlayer], byTable: [...this.byTable], ofAllPlay: this.ofAllPlay };
  }
}

function addStatus(closings: Period[], { id, at, after }: EntryOf<'change'>): void {
  const { status } = { ...after } as Fields;
  const last = closings.at(-1);
  if (last?.until === null && status === 'open') last.until = at;
  else if (last?.until !== null && status === 'closed')
    closings.push({ id, from: at, until: null });
}

/** Lifting an exclusion gives it a new end. */
function addExclusion(exclusions: Period[], { at, after }: EntryOf<'change'>): void {
  const fields = { ...after } as Fields;
  const id = String(fields.id);
  const until = typeof fields.until === 'string' ? fields.until : null;
  const known = exclusions.find((exclusion) => exclusion.id === id);
  if (known) known.until = until;
  else exclusions.push({ id, from: at, until });
}

const contains = ({ from, until }: Period, at: string): boolean =>
  Date.parse(from) < Date.parse(at) && !(Date.parse(at) >= Date.parse(until ?? ''));

const inWords = ({ from, until }: Period): string =>
  `from ${from}${until === null ? '' : ` until ${until}`}`;
