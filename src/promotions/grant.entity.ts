import { Check, Entity, Index } from 'typeorm';
import type { Time } from '../infra/common';
import type { MacInput } from '../infra/crypto';
import {
  BigIntColumn,
  FlagColumn,
  forSearches,
  HexColumn,
  IntColumn,
  JsonColumn,
  NameColumn,
  nullable,
  primary,
  TextColumn,
  TimeColumn,
  UuidColumn,
} from '../infra/db';

/** Some free chips of one value, given to one player. */
@Entity('grants')
@Check('grants_used', 'used BETWEEN 0 AND count')
@Index('grants_by_key', ['keyHash', 'position', 'operatorId'], { unique: true })
@Index('grants_by_player', ['playerId', 'expiresAt', 'operatorId'])
@Index('grants_by_time', ['operatorId', 'createdAt', 'id'], forSearches('created_at'))
@Index('grants_by_end', ['operatorId', 'endsAt'], forSearches('ends_at'))
@Index('grants_by_campaign', ['operatorId', 'campaign', 'createdAt', 'id'], {
  where: 'campaign IS NOT NULL',
})
export class Grant {
  @UuidColumn(primary) id!: string;
  @NameColumn(primary) operatorId!: string;
  @NameColumn() playerId!: string;
  @NameColumn() currency!: string;
  /** The value of one chip. */
  @BigIntColumn() amount!: number;
  @IntColumn() count!: number;
  /** The chips that are in a round now, or that were won or lost. */
  @IntColumn() used!: number;
  /** Null for every table. */
  @JsonColumn(nullable) tableIds!: string[] | null;
  @NameColumn(nullable) campaign!: string | null;
  @TextColumn() reason!: string;
  @TimeColumn() createdAt!: Time;
  @TimeColumn() expiresAt!: Time;
  /** When the grant expires, or when it was cancelled if that is earlier. */
  @TimeColumn() endsAt!: Time;
  /** These are of the request that made the grant. `position` is the player's place in that request. */
  @HexColumn() keyHash!: string;
  @HexColumn() requestHash!: string;
  @IntColumn() position!: number;
  @HexColumn() mac!: string;
}

/** Without it, whoever can write a row could give chips to anyone. */
export const GRANT_MAC: MacInput<Omit<Grant, 'mac'>> = (grant) => [
  `grant/${grant.operatorId}`,
  JSON.stringify([
    grant.id,
    grant.playerId,
    grant.currency,
    grant.amount,
    grant.count,
    grant.tableIds,
    grant.expiresAt,
  ]),
];

/** One free chip on one seat of a round. */
@Entity('played_chips')
@Index('played_chips_by_end', ['operatorId', 'endedAt'], forSearches('ended_at'))
export class PlayedChip {
  @UuidColumn(primary) roundId!: string;
  @IntColumn(primary) seat!: number;
  @NameColumn(primary) operatorId!: string;
  @UuidColumn() grantId!: string;
  /** These three are null while the round is open. */
  @TimeColumn(nullable) endedAt!: Time | null;
  @BigIntColumn(nullable) won!: number | null;
  @FlagColumn(nullable) isReturned!: boolean | null;
}
