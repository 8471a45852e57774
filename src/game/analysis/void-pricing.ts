import { checkRecord, formatOf, type RoundRecord } from '../../evidence';
import { freeChipsIn, type GameEvent, replayCommands, wagerTotalsOf } from '../engine';
import { clientSeedsOf, fromHex, type Hashes } from '../fairness';
import { normalTails } from './statistics';
import { type Chart, chartActionIn } from './strategy';

/** What a voided or finished round would have cost if it had been played on by the chart. */
export interface Price {
  /** All cash stakes, with the doubles and splits that the chart would have added. */
  wouldHaveStaked: number;
  wouldHavePaid: number;
  /** How much better off the house is. Negative if the players are. */
  houseGain: number;
}

/** Sums over one key's voids in one currency. */
export interface VoidSums {
  voids: number;
  houseGain: number;
  absolute: number;
  squared: number;
}

export const VOID_SIGNIFICANCE = 0.01;

export const NO_VOIDS: VoidSums = { voids: 0, houseGain: 0, absolute: 0, squared: 0 };

/** `finishedFrom` is the first event that a finish played. Null for a round that does not replay. */
export function priceOf(
  hashes: Hashes,
  record: RoundRecord,
  chart: Chart,
  finishedFrom?: number,
): Price | null {
  const format = formatOf(record.format);
  if (!format || !checkRecord(hashes, record).doesReplay) return null;
  const { rules, events, players } = record;
  const seeds = { serverSeed: fromHex(record.serverSeed), clientSeeds: clientSeedsOf(players) };
  const played = events.slice(0, finishedFrom).filter(({ type }) => type !== 'round_voided');
  const round = replayCommands(format.newRound(rules, format.shoeOf(hashes, seeds, rules)), played);
  if (round.felt.seats.length === 0) return null;
  if (round.status === 'betting') round.deal();
  for (let action; (action = chartActionIn(chart, round));) round.act(action);
  const byChart = wagerTotalsOf(round.events);
  return {
    wouldHaveStaked: byChart.staked,
    wouldHavePaid: byChart.paid,
    houseGain: worthOf(round.events) - worthOf(events),
  };
}

/**
 * What a round's end is worth to its players. A free chip wins about every second time, so a chip that returns
 * counts as half its value. With cash alone, no void of a chip could ever be a loss for the house.
 */
function worthOf(events: readonly GameEvent[]): number {
  const { staked, paid } = wagerTotalsOf(events);
  const returned = freeChipsIn(events).filter(({ isReturned }) => isReturned);
  return returned.reduce((sum, { amount }) => sum + Math.ceil(amount / 2), paid - staked);
}

export const withVoid = (sums: VoidSums, { houseGain }: Price): VoidSums => ({
  voids: sums.voids + 1,
  houseGain: sums.houseGain + houseGain,
  absolute: sums.absolute + Math.abs(houseGain),
  squared: sums.squared + houseGain ** 2,
});

/**
 * Gives the chance that honest voids gain the house this much. An honest void ignores the cards, so each gain was as
 * likely to be a loss. One typical gain is subtracted, because a few voids would otherwise look less likely than they are.
 */
export function judgeVoids({ houseGain, absolute, squared }: VoidSums) {
  const z = squared === 0 ? 0 : (houseGain - squared / absolute) / Math.sqrt(squared);
  const pValue = squared === 0 ? 1 : z > 0 ? normalTails(z) / 2 : 1 - normalTails(z) / 2;
  return { pValue, favoursHouse: pValue < VOID_SIGNIFICANCE };
}
