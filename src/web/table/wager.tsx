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
  isDoubled: boolean;
  /** Whether the chips are animated as they come and go. */
  isLive: boolean;
}

export const stakeText = (money: Money, stake: number, bet = stake): string =>
  stake > bet ? `2×${money.bare(bet)}` : money.bare(stake);

/** A stake's chips, a double's beside them, and then whatever the dealer takes or adds. */
export function Stacks({ stake, payout, isLive, isDoubled }: StacksProps) {
  const parts = isDoubled ? [stake / 2, stake / 2] : [stake];
  const isShort = payout !== null && payout < stake;
  const back = isShort ? payout : (payout ?? stake) - stake;
  return (
    <>
      {parts.map((amount, place) => (
        <ChipStack
          key={place}
          amount={amount}
          isTaken={isShort}
          motion={isLive && (isShort ? { to: '.tray' } : { from: 'player' })}
        />
      ))}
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
      {payout !== null && ` → ${money.bare(payout)}`}
    </span>
  );
}
