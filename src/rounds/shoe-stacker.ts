import type { ChooseCards } from './decide/play-state';
import type { InstanceKey } from './stored/table-instance.entity';

/** Only the sandbox's module provides this, and `serve` never has that module. */
export abstract class ShoeStacker {
  /** Gives the cards that were chosen for this round, which has yet to be dealt. */
  abstract claim(instance: InstanceKey, roundId: string): ChooseCards | undefined;
}
