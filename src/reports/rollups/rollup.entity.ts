import { Check, Column, Entity, ForeignKey, Index } from 'typeorm';
import type { Time } from '../../infra/common';
import type { MacInput } from '../../infra/crypto';
import {
  BigIntColumn,
  FlagColumn,
  HexColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
} from '../../infra/db';

/**
 * A period that has a few thousand of an operator's ledger entries. Reports read its sums instead of
 * its entries and rounds. Deleting a rollup ends its alarm, and its rows are then summed again.
 */
@Entity('stretches')
@Check(
  'stretches_in_time',
  "starts_at >= '0001-01-01Z' AND starts_at < ends_at AND ends_at < '9999-01-01Z' AND checked_at BETWEEN 'epoch' AND '9999-01-01Z'",
)
@Index('stretches_by_check', ['checkedAt'])
@Index('stretches_by_end', ['endsAt'])
@Index('stretches_unlike', ['operatorId'], { where: "finding = 'sums_unlike_rows'" })
export class Rollup {
  @NameColumn(primary) operatorId!: string;
  @TimeColumn(primary) startsAt!: Time;
  /** The first moment after the period. */
  @TimeColumn() endsAt!: Time;
  /** When its rows were last read. */
  @TimeColumn() checkedAt!: Time;
  /** What the last check found. Reports use the sums only while this is null. */
  @TextColumn(nullable) finding!: 'sums_unlike_rows' | 'rounds_amiss' | null;
  /** The hash of its rows in `round_sums` and `ledger_sums`. */
  @HexColumn() sumsHash!: string;
  /** The hash of its rows in `player_sums`. They are many, so only the reports that read them check them. */
  @HexColumn() playersHash!: string;
  /** Its `Contents`, as JSON. */
  @TextColumn() contents!: string;
  @HexColumn() mac!: string;
}

/** The MAC covers the last check and its finding too, so that an edit cannot make a rollup look fresh or sound. */
export const ROLLUP_MAC: MacInput<Omit<Rollup, 'mac'>> = (rollup) => [
  `rollup/${rollup.operatorId}`,
  JSON.stringify([
    rollup.startsAt,
    rollup.endsAt,
    rollup.checkedAt,
    rollup.finding,
    rollup.sumsHash,
    rollup.playersHash,
    rollup.contents,
  ]),
];

const OfRollup = (name: string) =>
  ForeignKey(() => Rollup, ['operatorId', 'startsAt'], ['operatorId', 'startsAt'], {
    name,
    onDelete: 'CASCADE',
  });

const SumColumn = () => Column({ type: 'numeric' });

abstract class WagerSums {
  @NameColumn(primary) operatorId!: string;
  @TimeColumn(primary) startsAt!: Time;
  @NameColumn(primary) currency!: string;
  @TextColumn(primary) status!: string;
  @NameColumn(primary) wager!: string;
  @BigIntColumn() rounds!: number;
  @SumColumn() staked!: string;
  @SumColumn() paid!: string;
  @SumColumn() bonusStaked!: string;
}

/** A round counts once, under its first wager. */
@Entity('round_sums')
@OfRollup('round_sums_stretch')
export class RoundSums extends WagerSums {
  @NameColumn(primary) gameId!: string;
  @NameColumn(primary) tableId!: string;
}

/** A round counts once for each of its players, under that player's first wager. */
@Entity('player_sums')
@OfRollup('player_sums_stretch')
export class PlayerSums extends WagerSums {
  @NameColumn(primary) playerId!: string;
}

@Entity('ledger_sums')
@OfRollup('ledger_sums_stretch')
export class LedgerSums {
  @NameColumn(primary) operatorId!: string;
  @TimeColumn(primary) startsAt!: Time;
  @NameColumn(primary) currency!: string;
  @TextColumn(primary) kind!: string;
  @FlagColumn(primary) external!: boolean;
  @SumColumn() amount!: string;
  @SumColumn() house!: string;
}
