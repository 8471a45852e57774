import {
  type Difference,
  earlier,
  hasEnded,
  type RoundSnapshot,
  show,
  type Transferred,
} from '../../evidence';
import { wagerTotalsOf } from '../../game/engine';
import { toldEvents } from '../output/hand-history';
import { moneyIn } from '../output/money-text';

/** In plain words: what the player saw, and what `other` has in its place. */
export function contrast(
  seen: RoundSnapshot,
  later: RoundSnapshot,
  difference: Difference,
  other: string,
): string {
  const both = (tell: (snapshot: RoundSnapshot) => string) =>
    `the player saw ${tell(seen)}; ${other} has ${tell(later)}`;
  switch (difference.in) {
    case 'table':
      return both(
        ({ tableId, gameId, currency }) => `table ${tableId}, playing ${gameId} for ${currency}`,
      );
    case 'player':
      return both(({ playerId }) =>
        playerId === null ? 'a shared round' : `a round of ${show(playerId)}`,
      );
    case 'commitment':
      return both(({ serverSeedHash }) => `the commitment ${serverSeedHash}`);
    case 'next':
      return both(({ nextServerSeedHash }) => `the next commitment ${nextServerSeedHash}`);
    case 'rules':
      return both(({ rulesHash }) => `rules whose hash is ${rulesHash}`);
    case 'seeds':
      return both((snapshot) =>
        earlier(snapshot, seen.events.length)
          .seatSeeds.map(
            ({ seat, clientSeed }) =>
              `${clientSeed === null ? 'no client seed' : `the client seed ${clientSeed}`} for seat ${seat}`,
          )
          .join(' and '),
      );
    case 'events': {
      const { seq } = difference;
      return `at event ${seq} ${both((snapshot) => `${eventOf(snapshot, seq)}, and ${resultOf(snapshot)}`)}`;
    }
  }
}

function eventOf({ events, currency }: RoundSnapshot, seq: number): string {
  const told = toldEvents(events, currency)[seq];
  return told === undefined ? 'no such event' : `"${told}" at ${events[seq]?.at ?? ''}`;
}

export function resultOf(snapshot: RoundSnapshot): string {
  const { staked, paid } = wagerTotalsOf(snapshot.events);
  const money = moneyIn(snapshot.currency);
  return `${money(staked)} staked${hasEnded(snapshot) ? ` and ${money(paid)} paid` : ' in a round still open'}`;
}

export const transferInWords = ({
  kind,
  amount,
  currency,
  playerId,
  balance,
  at,
}: Transferred): string =>
  `a ${kind} of ${moneyIn(currency)(amount)} for ${show(playerId)} at ${at}, leaving ${moneyIn(currency)(balance)}`;
