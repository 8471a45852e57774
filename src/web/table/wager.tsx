import { Icon } from '../common/icon';
import type { Money } from '../text/money';
import { ChipStack } from './chips';
import { useLook } from './look';

interface Staked {
  stake: number;
  /** Null until the wager is settled. */
  payout: number | null;
}

interface StacksProps extends Staked {
  isDoubled?: boolean;
  /** The part of `stake` that is a free chip. */
  freeValue?: number;
  outcome: string | null;
  /** Whether the chips are animated as they come and go. */
  isLive: boolean;
}

export const stakeText = (money: Money, stake: number, bet = stake): string =>
  stake > bet ? `2×${money.bare(bet)}` : money.bare(stake);

/** Draws the chips of a stake and of its double, and then the chips that the dealer takes or pays. */
export function Stacks({ stake, payout, outcome, freeValue = 0, isLive, isDoubled }: StacksProps) {
  const parts = isDoubled ? [stake / 2, stake / 2] : [stake];
  const cash = stake - freeValue;
  const isShort = payout !== null && payout < cash;
  const back = isShort ? payout : (payout ?? cash) - cash;
  // The dealer takes a free chip even when it wins.
  const isChipUsed = outcome !== null && outcome !== 'push' && outcome !== 'void';
  return (
    <>
      {parts.map((amount, place) => {
        const isFree = freeValue > 0 && place === 0;
        const isTaken = isFree ? isChipUsed : isShort;
        return (
          <ChipStack
            key={place}
            amount={amount}
            isFree={isFree}
            isTaken={isTaken}
            motion={isLive && (isTaken ? { to: '.tray' } : { from: 'player' })}
          />
        );
      })}
      {back > 0 && <ChipStack amount={back} motion={isLive && !isShort && { from: '.tray' }} />}
    </>
  );
}

export function Insurance({ stake, payout }: Staked) {
  const { words, money } = useLook();
  const description = `${words.outcomes.insurance} ${money.full(stake)}`;
  return (
    <span
      class="insured"
      role="img"
      aria-label={
        payout === null ? description : `${description}, ${words.payout} ${money.full(payout)}`
      }
    >
      <Icon name="shield" />
      {money.bare(stake)}
      {payout !== null &&
        (payout > stake ? ` +${money.bare(payout - stake)}` : payout === 0 && ' ✕')}
    </span>
  );
}
