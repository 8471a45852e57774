import type { Table } from '../../api/types';
import { type Fact, Facts } from '../../common/facts';
import { useLoaded } from '../../common/loading';
import { wordFor } from '../../text/describe';
import { ruleSections, type Section } from '../../text/rules';
import { Paytable, percent } from '../limits-sign';
import { ThemeLinks } from '../links';
import { ownFreeChipsIn } from '../model/free-chips';
import { type ControlId, CONTROLS, labelOf } from '../offer';
import { describeError } from '../sentences';
import { freeChips, sideBetLimits } from '../state/bets';
import { client } from '../state/server';
import { locale, money, session, table, words } from '../state/session';
import { view } from '../state/view';

const UNITS = [
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

function durationInWords(seconds: number): string {
  const [unit, size] = UNITS.find(([, length]) => seconds % length === 0) ?? UNITS[2];
  return (seconds / size).toLocaleString(locale.value, {
    style: 'unit',
    unit,
    unitDisplay: 'long',
  });
}

function sideBetsSection({ sideBets }: Pick<Table, 'sideBets'>): Section {
  const { placing, paying, returns, ...kinds } = words.value.help.sideBets;
  const each = sideBets.flatMap(({ kind, rtpPercent }) => [
    wordFor(kinds, kind),
    returns({ name: wordFor(words.value.sideBets.kinds, kind), percent: percent(rtpPercent) }),
  ]);
  return [words.value.sideBets.title, [`${placing} ${sideBetLimits()}`, paying, ...each]];
}

/** The section is shown only to a player who has free chips, or has just played one. */
function freeChipsSections({ surrender }: Table['rules']): Section[] {
  const { round, lastFinished } = view.value;
  const hasPlayed = [round, lastFinished].some((each) => each && ownFreeChipsIn(each).length > 0);
  if (freeChips.value.length === 0 && !hasPlayed) return [];
  const { placing, paying, returning, cash, noSurrender, rebet } = words.value.help.freeChips;
  return [
    [
      words.value.freeChips.title,
      [placing, paying, returning, cash, surrender && noSurrender, rebet],
    ],
  ];
}

function sectionsFor({ rules, ...terms }: Table): Section[] {
  const { help } = words.value;
  const { oneOpenRound, maxIdleSeconds, sessionLossCaps } = session.value.policy;
  const cap = sessionLossCaps?.find(({ currency }) => currency === terms.currency);
  return [
    [
      help.betting,
      [
        help.limits({ min: money.value.short(terms.minBet), max: money.value.short(terms.maxBet) }),
        help.moving,
        terms.mode === 'shared' && help.shared({ seconds: terms.bettingSeconds }),
        terms.mode === 'shared' && help.whileWaiting,
        terms.minRoundSeconds > 0 && help.pace({ time: durationInWords(terms.minRoundSeconds) }),
        !!oneOpenRound && help.oneOpenRound,
        view.value.bonusBalance !== undefined && help.bonusBalance,
        !!cap && help.lossCap({ amount: money.value.short(cap.amount) }),
      ],
    ],
    ...freeChipsSections(rules),
    ...ruleSections(words.value, rules),
    ...(terms.sideBets.length > 0 ? [sideBetsSection(terms)] : []),
    [
      help.interruptions,
      [
        help.timeout({ time: durationInWords(terms.turnSeconds) }),
        help.faults,
        help.lateMoney,
        !!maxIdleSeconds && help.idle({ time: durationInWords(maxIdleSeconds) }),
      ],
    ],
  ];
}

function Return() {
  const { data, error } = useLoaded(client.value.getAnalysis);
  if (!data) return <p class="muted">{error ? describeError(error) : words.value.loading}</p>;
  return (
    <p>
      {words.value.help.returns({
        ofBet: percent(data.rtpPercent),
        ofStakes: percent(data.rtpOfAllStakesPercent),
      })}
    </p>
  );
}

function Shortcuts() {
  const keys = (Object.keys(CONTROLS) as ControlId[]).map((id): Fact => [
    labelOf(id),
    <kbd>{CONTROLS[id].shortcut}</kbd>,
  ]);
  const spots: Fact = [words.value.help.spots, <kbd>{`1–${table.value.seats}`}</kbd>];
  return <Facts class="shortcuts" of={[spots, ...keys]} />;
}

export const Help = () => (
  <>
    <ThemeLinks />
    <p>{words.value.help.aim}</p>
    <h3>{words.value.paytable}</h3>
    <Paytable />
    <h3>{words.value.help.returnTitle}</h3>
    <Return />
    {sectionsFor(table.value).map(([title, sentences]) => (
      <section key={title} class="stack">
        <h3>{title}</h3>
        <ul class="sentences">
          {sentences.map((sentence) => sentence && <li key={sentence}>{sentence}</li>)}
        </ul>
      </section>
    ))}
    <h3>{words.value.help.keys}</h3>
    <Shortcuts />
  </>
);
