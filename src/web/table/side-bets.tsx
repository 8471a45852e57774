import type { Bet, Rules, Schemas } from '../api/types';
import { nameOfSideOutcome, wordFor } from '../text/describe';
import { useLook } from './look';
import { Stacks } from './wager';
import './side-bets.css';

type Placed = Pick<Schemas['SideBet'], 'stake' | 'payout'> & { outcome: string | null };

interface CircleProps extends Placed {
  name: string;
  isLive: boolean;
}

/** A circle's chips, or else the name that is printed under them. */
function Circle({ name, stake, payout, outcome, isLive }: CircleProps) {
  const { money } = useLook();
  return (
    <>
      <span class="circle">
        {(stake === 0 || payout === 0) && <span class="printed">{name}</span>}
        {stake > 0 && (
          <span class="stacks">
            <Stacks stake={stake} payout={payout} outcome={outcome} isLive={isLive} />
          </span>
        )}
      </span>
      {stake > 0 && <b>{money.bare(payout !== null && payout > stake ? payout - stake : stake)}</b>}
    </>
  );
}

/** A side bet that was accepted: its stake, and from the deal on what it pays. */
function SideBet(props: CircleProps) {
  const { words, money } = useLook();
  const { name, stake, outcome, payout } = props;
  const result = outcome && nameOfSideOutcome(words, outcome);
  const hasWon = payout !== null && payout > stake;
  const description = [`${name} ${money.full(stake)}`, result, hasWon && money.full(payout - stake)]
    .filter(Boolean)
    .join(', ');
  return (
    <span
      class="side-bet"
      data-result={hasWon ? 'won' : outcome}
      role="img"
      aria-label={description}
      title={description}
    >
      <span class="name">{name}</span>
      {hasWon && <span class="line">{result}</span>}
      <Circle {...props} />
    </span>
  );
}

interface SideBetsProps {
  seat: number;
  offered: Rules['sideBets'];
  placed?: Schemas['SideBet'][];
  /** The seat's chips that are not bet yet. */
  pending?: Bet;
  isLive: boolean;
  onPress?: (kind: string) => void;
}

/** The circles above a seat's spot, one for each side bet of the game. */
export function SideBets({ seat, offered, placed, pending, isLive, onPress }: SideBetsProps) {
  const { words, money } = useLook();
  if (!offered?.length) return null;
  return (
    <span class="side-bets">
      {offered.map(({ kind }) => {
        const name = wordFor(words.sideBets.kinds, kind);
        const bet = placed?.find((each) => each.kind === kind);
        if (bet) return <SideBet key={kind} {...bet} name={name} isLive={isLive} />;
        const stake = pending?.sideBets?.find((each) => each.kind === kind)?.amount ?? 0;
        const circle = <Circle name={name} stake={stake} payout={null} outcome={null} isLive />;
        return onPress ? (
          <button
            key={kind}
            type="button"
            class="side-spot"
            // A side bet needs the seat's own bet, so Tab skips the circles of an empty seat.
            tabIndex={pending ? 0 : -1}
            data-open={!!pending}
            aria-label={`${words.seat({ seat })}, ${name}: ${words.bet} ${money.full(stake)}`}
            onClick={() => onPress(kind)}
          >
            {circle}
          </button>
        ) : (
          <span key={kind} class="side-spot" aria-hidden="true">
            {circle}
          </span>
        );
      })}
    </span>
  );
}
