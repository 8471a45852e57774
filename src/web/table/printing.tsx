import { paytableOf, type Rules as EngineRules } from '../../game/engine';
import type { Rules } from '../api/types';
import { useLook } from './look';

/** Part of a circle around the dealer, `spread` degrees to either side. */
function arc(radius: number, spread: number): string {
  const angle = (spread * Math.PI) / 180;
  const [x, y] = [radius * Math.sin(angle), radius * Math.cos(angle)];
  return `M${-x} ${y}A${radius} ${radius} 0 0 0 ${x} ${y}`;
}

const Curved = ({ id, radius, text }: { id: string; radius: number; text: string }) => (
  <>
    <path id={id} d={arc(radius, 30)} fill="none" />
    <text class={id}>
      <textPath href={`#${id}`} startOffset="50%">
        {text}
      </textPath>
    </text>
  </>
);

/** The rules as they are printed on the cloth. */
export function Printing({ rules }: { rules: Rules }) {
  const { printed } = useLook().words;
  const insurance = paytableOf(rules as EngineRules).find(({ outcome }) => outcome === 'insurance');
  const hasBonus = rules.spadeBlackjackPays !== 'none';
  return (
    <svg class="printing" viewBox="-330 615 660 170" overflow="visible" aria-hidden="true">
      {!!rules.charlieCards && (
        <Curved
          id="printed-charlie"
          radius={hasBonus ? 642 : 668}
          text={printed.charlie({ cards: rules.charlieCards })}
        />
      )}
      {hasBonus && (
        <Curved
          id="printed-bonus"
          radius={668}
          text={printed.bonus({ odds: rules.spadeBlackjackPays })}
        />
      )}
      <Curved
        id="printed-pays"
        radius={700}
        text={printed.blackjack({ odds: rules.blackjackPays })}
      />
      <Curved
        id="printed-dealer"
        radius={728}
        text={rules.dealerHitsSoft17 ? printed.hitsSoft17 : printed.stands}
      />
      {insurance && (
        <>
          <path class="band" d={arc(744, 24.5) + arc(780, 24.5)} />
          <Curved
            id="printed-insurance"
            radius={769}
            text={printed.insurance({ odds: insurance.odds })}
          />
        </>
      )}
    </svg>
  );
}
