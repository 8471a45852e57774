import { Injectable } from '@nestjs/common';
import type { Transaction } from '../infra/db';
import { GameAnalysis } from './game-analysis.entity';

@Injectable()
export class AnalysesRepository {
  findAll(tx: Transaction, rulesHash: string): Promise<GameAnalysis[]> {
    return tx.repository(GameAnalysis).findBy({ rulesHash });
  }

  async insertIfNew(tx: Transaction, row: GameAnalysis): Promise<void> {
    await tx.insertIfNew(GameAnalysis, row);
  }
}
