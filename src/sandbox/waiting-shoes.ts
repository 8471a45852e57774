import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ChooseCards, InstanceKey, ShoeStacker } from '../rounds';

export interface WaitingShoe {
  instance: InstanceKey;
  chooseCards: ChooseCards;
  /** The sandbox voids the round once it is dealt. */
  isVoided?: boolean;
  /** The round that has claimed the cards. A bet that is refused or retried finds them again by this. */
  roundId?: string;
}

const keyOf = ({ operatorId, tableId, playerId }: InstanceKey) =>
  `${operatorId} ${tableId} ${playerId}`;

/** The chosen cards wait in memory, so that no database has a row from which a server could take cards. */
@Injectable()
export class WaitingShoes implements ShoeStacker {
  private readonly byInstance = new LRUCache<string, WaitingShoe>({ max: 10_000 });
  /** These are kept apart, so that a choice for the next round does not cancel this round's void. */
  readonly toVoid = new LRUCache<string, InstanceKey>({ max: 10_000 });

  set(shoe: WaitingShoe): void {
    this.byInstance.set(keyOf(shoe.instance), shoe);
  }

  delete(instance: InstanceKey): void {
    this.byInstance.delete(keyOf(instance));
  }

  claim(instance: InstanceKey, roundId: string): ChooseCards | undefined {
    const shoe = this.byInstance.get(keyOf(instance));
    if (!shoe || (shoe.roundId ??= roundId) !== roundId) return undefined;
    if (shoe.isVoided) this.toVoid.set(roundId, instance);
    return shoe.chooseCards;
  }
}
