import { Column, Entity } from 'typeorm';
import type { SeatBet } from '../../game/engine';
import { NameColumn, primary } from '../../infra/db';

/** What a player last bet at a table, for Rebet. It is written only when that changes. */
@Entity('last_bets')
export class LastBets {
  @NameColumn(primary) operatorId!: string;
  @NameColumn(primary) playerId!: string;
  @NameColumn(primary) tableId!: string;
  @Column({ type: 'json' }) bets!: SeatBet[];
}
