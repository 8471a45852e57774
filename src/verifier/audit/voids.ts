import { digestOf, type RoundRecord } from '../../evidence';
import {
  analyze,
  type Chart,
  chartOf,
  judgeVoids,
  NO_VOIDS,
  type Price,
  priceOf,
  type StrategyCell,
  VOID_SIGNIFICANCE,
  type VoidSums,
  withVoid,
} from '../../game/analysis';
import type { Rules } from '../../game/engine';
import { nodeHashes } from '../../infra/crypto';
import type { Findings } from '../findings';
import { moneyIn } from '../output/money-text';

type OfKey = VoidSums & { keyId: string | null; currency: string };

export interface SavedVoids {
  byKey: OfKey[];
  /** The key is the hash of the rules. Charts are saved, because each takes seconds to work out. */
  charts: [string, StrategyCell[]][];
}

export interface PricedRound extends Price {
  roundId: string;
  how: 'voided' | 'finished';
  currency: string;
}

/** Prices void and finished rounds, and warns of a key whose voids favour the house. */
export class VoidAudit {
  readonly priced: PricedRound[] = [];
  private readonly waiting: { record: RoundRecord; finishedFrom?: number }[] = [];
  private readonly charts: Map<string, StrategyCell[]>;
  private readonly ever: Map<string, OfKey>;

  constructor(saved: SavedVoids) {
    this.charts = new Map(saved.charts);
    this.ever = new Map(saved.byKey.map((sums) => [nameOf(sums), sums]));
  }

  /** The round is priced later, so that no download waits for a chart. */
  add(record: RoundRecord, finishedFrom?: number): void {
    if (record.void || finishedFrom !== undefined) this.waiting.push({ record, finishedFrom });
  }

  judge(findings: Findings): void {
    const lately = new Map<string, OfKey>();
    for (const { record, finishedFrom } of this.waiting) {
      const price = priceOf(nodeHashes, record, this.chartFor(record.rules), finishedFrom);
      if (!price) continue;
      const { id: roundId, currency } = record;
      this.priced.push({ roundId, how: record.void ? 'voided' : 'finished', currency, ...price });
      if (!record.void) continue;
      const whose = { keyId: record.void.keyId, currency };
      const name = nameOf(whose);
      for (const byKey of [lately, this.ever])
        byKey.set(name, { ...whose, ...withVoid(byKey.get(name) ?? NO_VOIDS, price) });
    }
    // Both are judged, because a long honest history could hide this run's bias, and short runs could hide a slow bias.
    for (const [name, ever] of this.ever) {
      const sums = [lately.get(name), ever].find((each) => each && judgeVoids(each).favoursHouse);
      if (sums) findings.warn('voids', warningOf(sums, sums === ever ? 'so far' : 'in this run'));
    }
  }

  saved(): SavedVoids {
    return { byKey: [...this.ever.values()], charts: [...this.charts] };
  }

  private chartFor(rules: Rules): Chart {
    const hash = digestOf(nodeHashes, rules);
    const strategy = this.charts.get(hash) ?? analyze(rules).strategy;
    this.charts.set(hash, strategy);
    return chartOf(rules, strategy);
  }
}

const nameOf = ({ keyId, currency }: Pick<OfKey, 'keyId' | 'currency'>) => [currency, keyId].join();

function warningOf(sums: OfKey, when: string): string {
  const { keyId, currency, voids, houseGain } = sums;
  return (
    `The voids of ${keyId === null ? 'the command line' : `key ${keyId}`} favour the house: its ${voids} ${when} kept ` +
    `${moneyIn(currency)(houseGain)} from players (p = ${judgeVoids(sums).pValue.toPrecision(2)}, and the significance is ${VOID_SIGNIFICANCE}).`
  );
}
