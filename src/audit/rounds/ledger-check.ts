import { differs, type RecordedPlayer, type RoundRecord } from '../../evidence';
import { isBet, wagerTotalsOf } from '../../game/engine';
import { secondsBetween, type Time } from '../../infra/common';
import { STAKE_KIND_OF } from '../../rounds';
import { type ChainedEntry, CLOSING_KINDS, type LedgerEntry, MAX_LATE_SECONDS } from '../../wallet';
import type { ReplayCheck } from './replay.dto';

type Expected = Pick<LedgerEntry, 'kind' | 'amount' | 'inPlay' | 'house'>;

/** Compares the round's ledger entries with its events, and each entry with the balance before it. */
export function checkLedger(
  record: RoundRecord,
  external: boolean,
  entries: ChainedEntry[],
  faultsInCopies: string[],
): ReplayCheck {
  const known = new Set(record.players.map(({ playerId }) => playerId));
  const faults = [
    ...entries
      .filter(({ playerId }) => !known.has(playerId))
      .map(({ id }) => `ledger entry ${id} belongs to no player of the round`),
    ...entries
      .filter((entry) => !isTimely(entry, record))
      .map(({ id, at }) => `ledger entry ${id} is dated ${at}, outside the round`),
    ...record.players.flatMap((player) => faultsOf(record, player, external, entries)),
    ...faultsInCopies,
  ];
  const detail = faults.slice(0, 3).join('; ') || 'Every stake and payout is in the ledger, once.';
  return { name: 'ledger', ok: faults.length === 0, detail };
}

/** Stakes are compared with the events' times, because in release 1.0.0 a clock that stepped back could end a round before its start. */
function isTimely({ at, atBefore, kind }: ChainedEntry, record: RoundRecord): boolean {
  const { startedAt, endedAt, events } = record;
  const isClosing = CLOSING_KINDS.some((closing) => closing === kind);
  const isNear = (time: Time) => at >= time && secondsBetween(time, at) < MAX_LATE_SECONDS;
  if (at === atBefore && at >= (isClosing ? endedAt : startedAt)) return true;
  return isClosing
    ? isNear(endedAt)
    : isNear(startedAt) || events.some((event) => isNear(event.at));
}

function faultsOf(
  record: RoundRecord,
  player: RecordedPlayer,
  external: boolean,
  all: ChainedEntry[],
): string[] {
  const entries = all.filter(({ playerId }) => playerId === player.playerId);
  const expected = expectedOf(record, player);
  const kinds = (list: Expected[]) => list.map(({ kind }) => kind).join(', ');
  if (kinds(entries) !== kinds(expected)) {
    const field = `ledger entries of ${JSON.stringify(player.playerId)}`;
    return [differs('ledger', field, kinds(expected), kinds(entries)).message];
  }
  return entries.flatMap((entry, index) => {
    const fields = {
      ...expected[index],
      cashier: 0,
      currency: record.currency,
      external,
      number: entry.numberBefore + 1,
      balanceAfter: entry.balanceBefore + (external ? 0 : entry.amount),
      inPlayAfter: entry.inPlayBefore + entry.inPlay,
    };
    return Object.entries(fields).flatMap(([field, value]) => {
      const stored = entry[field as keyof typeof fields];
      const name = `${entry.kind} entry ${entry.id} ${field}`;
      return stored === value ? [] : differs('ledger', name, value, stored).message;
    });
  });
}

function expectedOf({ events, status }: RoundRecord, { seats }: RecordedPlayer): Expected[] {
  const stake = (kind: Expected['kind'], amount: number) => ({
    kind,
    amount: -amount,
    inPlay: amount,
    house: 0,
  });
  const bets = wagerTotalsOf(events.filter(isBet), seats);
  const further = events.flatMap((event) => {
    if (event.type !== 'action_taken' || !seats.includes(event.seat)) return [];
    const kind = STAKE_KIND_OF.get(event.action);
    return kind ? [stake(kind, event.amount)] : [];
  });
  const { staked, paid } = wagerTotalsOf(events, seats);
  const kind = status === 'void' ? 'refund' : 'payout';
  return [
    stake('bet', bets.staked),
    ...further,
    { kind, amount: paid, inPlay: -staked, house: staked - paid },
  ];
}
