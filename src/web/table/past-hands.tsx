import type { Round } from '#client';
import { dealerOf, Hand } from './hand';
import { type Look, LookContext } from './look';
import './past-hands.css';

/** The dealer's hand and the player's own hands, as an ended round left them. */
export function PastHands({
  round,
  words,
  money,
}: { round: Round } & Pick<Look, 'words' | 'money'>) {
  const hands = round.seats
    .filter(({ mine }) => mine)
    .flatMap(({ seat, bet, grantId, hands: own }) =>
      own.map((hand, index) => ({
        label: words.seat({ seat }),
        hand,
        freeValue: grantId && index === 0 ? bet : 0,
      })),
    );
  return (
    <LookContext.Provider value={{ words, money, chips: [], beatMs: 0 }}>
      <div class="past-hands">
        {[{ label: words.dealer, hand: dealerOf(round.dealer), freeValue: 0 }, ...hands].map(
          ({ label, hand, freeValue }, place) => (
            <figure key={place}>
              <figcaption class="muted">{label}</figcaption>
              <Hand label={label} hand={hand} freeValue={freeValue} />
            </figure>
          ),
        )}
      </div>
    </LookContext.Provider>
  );
}
