import { useState } from 'preact/hooks';
import { wordFor } from '../text/describe';
import { money, table, words } from './state/session';

export const Paytable = () => (
  <dl class="paytable">
    {table.value.paytable.map(({ outcome, odds }) => (
      <div key={outcome}>
        <dt>{wordFor(words.value.outcomes, outcome)}</dt>
        <dd>{odds}</dd>
      </div>
    ))}
  </dl>
);

/** The table's limits, with the paytable behind them. */
export function Sign() {
  const [isOpen, setOpen] = useState(false);
  const show = () => setOpen(true);
  const hide = () => setOpen(false);
  const { minBet, maxBet } = table.value;
  return (
    <div class="sign" onMouseEnter={show} onMouseLeave={hide}>
      <button
        type="button"
        aria-describedby="paytable"
        onFocus={show}
        onClick={show}
        onBlur={hide}
        onKeyDown={({ key }) => key === 'Escape' && hide()}
      >
        <span>{words.value.min}</span> <b>{money.value.short(minBet)}</b>{' '}
        <span>{words.value.max}</span> <b>{money.value.short(maxBet)}</b>
      </button>
      <div id="paytable" role="tooltip" hidden={!isOpen} onClick={hide}>
        <h3>{words.value.paytable}</h3>
        <Paytable />
      </div>
    </div>
  );
}
