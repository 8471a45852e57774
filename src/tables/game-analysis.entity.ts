import { Column, Entity } from 'typeorm';
import { canonicalJson } from '../evidence';
import type { Analysis } from '../game/analysis';
import type { MacInput } from '../infra/crypto';
import { HexColumn, primary } from '../infra/db';

/** Kept by its rules and not by game, since it depends on nothing else. It can be computed again. */
@Entity('game_analyses')
export class GameAnalysis {
  @HexColumn(primary) rulesHash!: string;
  @Column({ type: 'json' }) analysis!: Analysis;
  /** In the key, so that a forged row, which servers cannot remove, leaves room for the true one. */
  @HexColumn(primary) mac!: string;
}

export const ANALYSIS_MAC: MacInput<Omit<GameAnalysis, 'mac'>> = ({ rulesHash, analysis }) => [
  'analysis/installation',
  canonicalJson({ rulesHash, analysis }),
];
