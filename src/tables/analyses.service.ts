import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Analysis } from '../analysis/analyze';
import type { Rules } from '../engine/rules';
import { canonicalJson } from '../evidence/leaf';
import { analyzeOffThread } from '../lab/analyze-off-thread';
import { Database } from '../platform/database/database';
import { sql } from '../platform/database/sql';
import type { Asker } from '../platform/heavy-reads';
import { callerLeft, Turns } from '../platform/turns';
import { GameAnalysis } from './game-analysis.entity';

@Injectable()
export class AnalysesService {
  /** One at a time, so that play keeps the other cores. */
  private readonly turns = new Turns({ inAll: 1, maxWaiting: 16, maxWaitMs: 120_000 });

  constructor(private readonly database: Database) {}

  async of(rules: Rules, { operatorId, signal }: Asker): Promise<Analysis> {
    const rulesHash = hash('sha256', canonicalJson(rules));
    // Whoever came first may have asked for the same rules.
    const inTurn = async () =>
      (await this.stored(rulesHash)) ?? this.compute(rulesHash, rules, signal);
    return (await this.stored(rulesHash)) ?? this.turns.run(operatorId, inTurn, signal);
  }

  private async stored(rulesHash: string): Promise<Analysis | undefined> {
    const stored = await this.database.entities((entities) =>
      entities.findOneBy(GameAnalysis, { rulesHash }),
    );
    return stored?.analysis;
  }

  private async compute(rulesHash: string, rules: Rules, signal: AbortSignal): Promise<Analysis> {
    const analysis = await analyzeOffThread(rules, signal).catch((error: unknown) => {
      throw signal.aborted ? callerLeft() : error;
    });
    await this.database.rows(sql`
      INSERT INTO game_analyses (rules_hash, analysis) VALUES (decode(${rulesHash}, 'hex'), ${analysis})
      ON CONFLICT DO NOTHING`);
    return analysis;
  }
}
