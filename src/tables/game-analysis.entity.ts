import { Column, Entity } from 'typeorm';
import { canonicalJson } from '../evidence';
import type { Analysis } from '../game/analysis';
import type { MacInput } from '../infra/crypto';
import { HexColumn, primary } from '../infra/db';

/** A cache. Its key is the rules and not the game, because an analysis depends only on the rules. */
@Entity('game_analyses')
export class GameAnalysis {
  @HexColumn(primary) rulesHash!: string;
  @Column({ type: 'json' }) analysis!: Analysis;
  /** Servers cannot delete a forged row. The MAC is part of the key, so that the true row can still be added. */
  @HexColumn(primary) mac!: string;
}

export const ANALYSIS_MAC: MacInput<Omit<GameAnalysis, 'mac'>> = ({ rulesHash, analysis }) => [
  'analysis/installation',
  canonicalJson({ rulesHash, analysis }),
];
