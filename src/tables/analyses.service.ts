import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { canonicalJson } from '../evidence';
import { type Analysis, analyzeSideBets } from '../game/analysis';
import type { Rules } from '../game/engine';
import { callerLeft, KeyedQueue } from '../infra/common';
import { Logger } from '../infra/config';
import { Keyring } from '../infra/crypto';
import { Database, ORDINARY, queued } from '../infra/db';
import type { RequestContext } from '../infra/http';
import { analyzeOffThread } from '../lab';
import { ANALYSIS_MAC, GameAnalysis } from './game-analysis.entity';

@Injectable()
export class AnalysesService {
  /** Analyses run one at a time, so that play keeps the other cores. */
  private readonly queue = new KeyedQueue({ inAll: 1, maxWaiting: 16, maxWaitMs: 120_000 });

  constructor(
    private readonly database: Database,
    private readonly logger: Logger,
    private readonly keyring: Keyring,
  ) {}

  async analyze(rules: Rules, { operatorId, signal }: RequestContext): Promise<Analysis> {
    const rulesHash = hash('sha256', canonicalJson(rules));
    // A request that was ahead in the queue may have analysed the same rules.
    const inTurn = async () =>
      (await this.findStored(rulesHash, rules)) ?? this.compute(rulesHash, rules, signal);
    return (await this.findStored(rulesHash, rules)) ?? this.queue.run(operatorId, inTurn, signal);
  }

  private async findStored(rulesHash: string, rules: Rules): Promise<Analysis | undefined> {
    const rows = await this.database.transaction(ORDINARY, (tx) =>
      tx.repository(GameAnalysis).findBy({ rulesHash }),
    );
    const stored = rows.find((row) => this.keyring.isAuthentic(ANALYSIS_MAC, row));
    if (!stored && rows.length > 0)
      this.logger.error({ rulesHash }, 'a stored analysis is not authentic');
    // A row from 1.0.0 has no side bets. They are quick to analyse, so that is always done again.
    return stored && { ...stored.analysis, sideBets: analyzeSideBets(rules) };
  }

  private async compute(rulesHash: string, rules: Rules, signal: AbortSignal): Promise<Analysis> {
    const analysis = await analyzeOffThread(rules, signal).catch((error: unknown) => {
      throw signal.aborted ? callerLeft() : error;
    });
    const row = this.keyring.signed(ANALYSIS_MAC, { rulesHash, analysis });
    await this.database.transaction(queued(), (tx) => tx.insertIfNew(GameAnalysis, row));
    return analysis;
  }
}
