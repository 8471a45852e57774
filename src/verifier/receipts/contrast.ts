import {
  type Difference,
  earlier,
  hasEnded,
  show,
  type Sight,
  type Transferred,
} from '../../evidence';
import { takingsOf } from '../../game/engine';
import { toldEvents } from '../hand-history';
import { moneyIn } from '../money-text';

/** In plain words: what the player saw, and what `other` has in its place. */
export function contrast(seen: Sight, later: Sight, difference: Difference, other: string): string {
  const both = (tell: (sight: Sight) => string) =>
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
      return both((sight) =>
        earlier(sight, seen.events.length)
          .seatSeeds.map(
            ({ seat, clientSeed }) =>
              `${clientSeed === null ? 'no client seed' : `the client seed ${clientSeed}`} for seat ${seat}`,
          )
          .join(' and '),
      );
    case 'events': {
      const { seq } = difference;
      return `at event ${seq} ${both((sight) => `${eventOf(sight, seq)}, and ${resultOf(sight)}`)}`;
    }
  }
}

function eventOf({ events, currency }: Sight, seq: number): string {
  const told = toldEvents(events, currency)[seq];
  return told === undefined ? 'no such event' : `"${told}" at ${events[seq]?.at ?? ''}`;
}

export function resultOf(sight: Sight): string {
  const { staked, paid } = takingsOf(sight.events);
  const money = moneyIn(sight.currency);
  return `${money(staked)} staked${hasEnded(sight) ? ` and ${money(paid)} paid` : ' in a round still open'}`;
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
