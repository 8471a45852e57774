import type { Bet, Rules, Schemas } from '../api/types';
import { nameOfSideOutcome, wordFor } from '../text/describe';
import { useLook } from './look';
import './side-bets.css';

interface SpotsProps {
  bet: Bet;
  offered: Rules['sideBets'];
  onPress: (kind: string) => void;
}

/** Where chips go before the bet. */
export function SideSpots({ bet: { seat, sideBets }, offered, onPress }: SpotsProps) {
  const { words, money } = useLook();
  if (!offered?.length) return null;
  return (
    <span class="side-bets">
      {offered.map(({ kind }) => {
        const name = wordFor(words.sideBets.kinds, kind);
        const amount = sideBets?.find((placed) => placed.kind === kind)?.amount ?? 0;
        return (
          <button
            key={kind}
            type="button"
            class="side-spot"
            data-laid={amount > 0}
            aria-label={`${words.seat({ seat })}, ${name}: ${words.bet} ${money.full(amount)}`}
            onClick={() => onPress(kind)}
          >
            {name} <b>{amount > 0 ? money.compact(amount) : '+'}</b>
          </button>
        );
      })}
    </span>
  );
}

/** A seat's side bets: their stakes, and from the deal on what they pay. */
export function SideBets({ of, isPlain }: { of: Schemas['SideBet'][]; isPlain: boolean }) {
  const { words, money } = useLook();
  if (of.length === 0) return null;
  return (
    <span class="side-bets">
      {of.map(({ kind, stake, outcome, payout }) => {
        const name = wordFor(words.sideBets.kinds, kind);
        const result = outcome && nameOfSideOutcome(words, outcome);
        const hasWon = payout !== null && payout > stake;
        const description = [
          `${name} ${money.full(stake)}`,
          result,
          hasWon && money.full(payout - stake),
        ]
          .filter(Boolean)
          .join(', ');
        return (
          <span
            key={kind}
            class="side-bet"
            data-result={hasWon ? 'won' : outcome}
            role="img"
            aria-label={description}
            title={description}
          >
            <span>{hasWon && !isPlain ? result : name}</span>
            <b>{money.bare(hasWon ? payout - stake : stake)}</b>
          </span>
        );
      })}
    </span>
  );
}
