import { Column, Entity } from 'typeorm';
import type { Analysis } from '../analysis/analyze';
import { canonicalJson } from '../evidence/leaf';
import { HexColumn, primary } from '../platform/database/columns';
import type { Covered } from '../platform/keyring';

/** Kept by its rules and not by game, since it depends on nothing else. It can be computed again. */
@Entity('game_analyses')
export class GameAnalysis {
  @HexColumn(primary) rulesHash!: string;
  @Column({ type: 'json' }) analysis!: Analysis;
  /** In the key, so that a forged row, which servers cannot remove, leaves room for the true one. */
  @HexColumn(primary) mac!: string;
}

export const ANALYSIS_MAC: Covered<Omit<GameAnalysis, 'mac'>> = ({ rulesHash, analysis }) => [
  'analysis/installation',
  canonicalJson({ rulesHash, analysis }),
];
