import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Analysis } from '../analysis/analyze';
import type { Rules } from '../engine/rules';
import { canonicalJson } from '../evidence/leaf';
import { analyzeOffThread } from '../lab/analyze-off-thread';
import { Database } from '../platform/database/database';
import { sql } from '../platform/database/sql';
import { Refusal } from '../platform/refusal';
import { GameAnalysis } from './game-analysis.entity';

const MAX_WAITING = 16;

@Injectable()
export class Analyses {
  private readonly underWay = new Map<string, Promise<Analysis>>();

  constructor(private readonly database: Database) {}

  async of(rules: Rules): Promise<Analysis> {
    const rulesHash = hash('sha256', canonicalJson(rules));
    const stored = await this.database.entities((entities) =>
      entities.findOneBy(GameAnalysis, { rulesHash }),
    );
    return stored?.analysis ?? this.underWay.get(rulesHash) ?? this.begin(rulesHash, rules);
  }

  private begin(rulesHash: string, rules: Rules): Promise<Analysis> {
    if (this.underWay.size >= MAX_WAITING) {
      throw new Refusal(
        'unavailable',
        'Many games are being analysed. Send the same request again.',
      );
    }
    const work = this.compute(rulesHash, rules).finally(() => this.underWay.delete(rulesHash));
    this.underWay.set(rulesHash, work);
    return work;
  }

  private async compute(rulesHash: string, rules: Rules): Promise<Analysis> {
    const analysis = await analyzeOffThread(rules);
    await this.database.rows(sql`
      INSERT INTO game_analyses (rules_hash, analysis) VALUES (decode(${rulesHash}, 'hex'), ${analysis})
      ON CONFLICT DO NOTHING`);
    return analysis;
  }
}
