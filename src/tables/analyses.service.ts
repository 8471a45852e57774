import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { canonicalJson } from '../evidence';
import { type Analysis, analyzeSideBets, type FullAnalysis } from '../game/analysis';
import type { Rules } from '../game/engine';
import { callerLeft, KeyedQueue } from '../infra/common';
import { Logger } from '../infra/config';
import { Keyring } from '../infra/crypto';
import { Database, ORDINARY, queued } from '../infra/db';
import type { RequestContext } from '../infra/http';
import { analyzeFullyOffThread, analyzeOffThread } from '../lab';
import { ANALYSIS_MAC, GameAnalysis } from './game-analysis.entity';

/** How much of an analysis a caller needs. */
interface Depth<Result extends Analysis> {
  compute: (rules: Rules, signal: AbortSignal) => Promise<Result>;
  isMetBy: (stored: Analysis) => stored is Result;
}

const BASIC: Depth<Analysis> = {
  compute: analyzeOffThread,
  isMetBy: (stored): stored is Analysis => 'rtpPercent' in stored,
};

const FULL: Depth<FullAnalysis> = {
  compute: analyzeFullyOffThread,
  isMetBy: (stored): stored is FullAnalysis => 'freeChipCostPercent' in stored,
};

@Injectable()
export class AnalysesService {
  /** Analyses run one at a time, so that play keeps the other cores. */
  private readonly queue = new KeyedQueue({ inAll: 1, maxWaiting: 16, maxWaitMs: 120_000 });

  constructor(
    private readonly database: Database,
    private readonly logger: Logger,
    private readonly keyring: Keyring,
  ) {}

  analyze(rules: Rules, ctx: RequestContext): Promise<Analysis> {
    return this.findOrCompute(BASIC, rules, ctx);
  }

  /** This is slower than `analyze` the first time, because it adds the cost of a free chip. */
  analyzeFully(rules: Rules, ctx: RequestContext): Promise<FullAnalysis> {
    return this.findOrCompute(FULL, rules, ctx);
  }

  private async findOrCompute<Result extends Analysis>(
    depth: Depth<Result>,
    rules: Rules,
    { operatorId, signal }: RequestContext,
  ): Promise<Result> {
    const rulesHash = hash('sha256', canonicalJson(rules));
    const find = async () => (await this.findStored(rulesHash, rules)).find(depth.isMetBy);
    // A request that was ahead in the queue may have analysed the same rules.
    const inTurn = async () => (await find()) ?? this.compute(depth, rulesHash, rules, signal);
    return (await find()) ?? this.queue.run(operatorId, inTurn, signal);
  }

  private async findStored(rulesHash: string, rules: Rules): Promise<Analysis[]> {
    const rows = await this.database.transaction(ORDINARY, (tx) =>
      tx.repository(GameAnalysis).findBy({ rulesHash }),
    );
    const stored = rows.filter((row) => this.keyring.isAuthentic(ANALYSIS_MAC, row));
    if (stored.length === 0 && rows.length > 0)
      this.logger.error({ rulesHash }, 'a stored analysis is not authentic');
    // A row from 1.0.0 has no side bets. They are quick to analyse, so that is always done again.
    return stored.map(({ analysis }) => ({ ...analysis, sideBets: analyzeSideBets(rules) }));
  }

  private async compute<Result extends Analysis>(
    depth: Depth<Result>,
    rulesHash: string,
    rules: Rules,
    signal: AbortSignal,
  ): Promise<Result> {
    const analysis = await depth.compute(rules, signal).catch((error: unknown) => {
      throw signal.aborted ? callerLeft() : error;
    });
    const row = this.keyring.signed(ANALYSIS_MAC, { rulesHash, analysis });
    await this.database.transaction(queued(), (tx) => tx.insertIfNew(GameAnalysis, row));
    return analysis;
  }
}
