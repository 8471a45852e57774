import { useState } from 'preact/hooks';
import { Facts } from '../common/facts';
import { styleOf } from '../table/theme';
import { nameOfSideOutcome, wordFor } from '../text/describe';
import { sideBetLimits } from './state/bets';
import { locale, money, table, words } from './state/session';
import { theme } from './state/theme';

export const percent = (value: number): string =>
  (value / 100).toLocaleString(locale.value, { style: 'percent', minimumFractionDigits: 2 });

export function Paytable() {
  const [text, { paytable, sideBets }] = [words.value, table.value];
  return (
    <div class="paytables">
      <Facts
        class="paytable"
        of={paytable.map(({ outcome, odds }) => [wordFor(text.outcomes, outcome), odds])}
      />
      {sideBets.map(({ kind, rtpPercent, lines }) => (
        <div key={kind}>
          <h4>
            {wordFor(text.sideBets.kinds, kind)}{' '}
            <small>{text.sideBets.returns({ percent: percent(rtpPercent) })}</small>
          </h4>
          <Facts
            class="paytable"
            of={lines.map((line) => [nameOfSideOutcome(text, line.outcome), `${line.pays}:1`])}
          />
        </div>
      ))}
    </div>
  );
}

/** The table's limits, with the paytable behind them. */
export function LimitsSign() {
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
      <div
        id="paytable"
        role="tooltip"
        style={styleOf(theme.value)}
        hidden={!isOpen}
        onClick={hide}
      >
        <h3>{words.value.paytable}</h3>
        <Paytable />
        {table.value.sideBets.length > 0 && <p class="muted">{sideBetLimits()}</p>}
      </div>
    </div>
  );
}
