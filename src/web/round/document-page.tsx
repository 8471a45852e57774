import { seatsOf } from '#client';
import { useMemo } from 'preact/hooks';
import { framesOf, isStacked, NDJSON } from '../../evidence';
import { linesOfKind, paytableOf, type Rules } from '../../game/engine';
import type { RoundDocument, RoundEvent } from '../api/types';
import { Facts } from '../common/facts';
import { Icon } from '../common/icon';
import { saveFile } from '../common/save';
import { PastHands } from '../table/past-hands';
import { ReplayTable, useReplayPosition } from '../table/replay';
import { describeEvent, nameOfSideOutcome, wordFor } from '../text/describe';
import { usableLocale } from '../text/languages';
import { type Money, moneyIn } from '../text/money';
import { ruleSections, type Section } from '../text/rules';
import type { Words } from '../text/words';
import { checkDocument, DocumentChecks } from './document-checks';

type Props = RoundDocument & { words: Words };

function Verdict({ round, words, hasPassed }: Props & { hasPassed: boolean }) {
  const failure = isStacked(round.events) ? words.sandbox.notFair : words.document.failed;
  return (
    <p class={hasPassed ? 'verdict good' : 'verdict bad'} role={hasPassed ? 'status' : 'alert'}>
      <Icon name={hasPassed ? 'shield' : 'warning'} />
      {hasPassed ? words.document.verified : failure}
    </p>
  );
}

function Result({ round, words, money }: Props & { money: Money }) {
  const { staked, paid, owed, seats, status, finishedFromSeq } = round;
  const freeValue = seats.reduce(
    (sum, { mine, grantId, bet }) => sum + (mine && grantId ? bet : 0),
    0,
  );
  const free =
    freeValue > 0 ? ` + ${words.freeChips.worth({ amount: money.short(freeValue) })}` : '';
  return (
    <section class="stack whole">
      <h2>{words.document.result}</h2>
      <Facts
        class="facts totals"
        of={[
          [words.history.staked, money.full(staked) + free],
          [words.payout, money.full(paid)],
          [words.netResult, money.signed(paid - staked)],
        ]}
      />
      {status === 'void' && (
        <p>
          <b>{words.outcomes.void}.</b> {words.help.faults}
        </p>
      )}
      {finishedFromSeq !== undefined && <p>{words.document.finished}</p>}
      {owed > 0 && <p>{words.owed({ amount: money.full(owed) })}</p>}
      {round.dealer.cards.length > 0 && <PastHands round={round} words={words} money={money} />}
    </section>
  );
}

function Events({ round, rules, terms, theme, locale, words, money }: Props & { money: Money }) {
  const { events, finishedFromSeq } = round;
  const position = useReplayPosition(events.length);
  const frames = useMemo(() => framesOf(events), [events]);
  const mine = terms.mode === 'shared' ? seatsOf(round) : undefined;
  const { felt: feltColour, feltText } = theme?.colours ?? {};
  return (
    <section class="stack">
      <h2>{words.document.events}</h2>
      <div class="on-screen">
        <ReplayTable
          position={position}
          look={{
            words,
            money,
            chips: [],
            beatMs: 400,
            feltColour: feltColour ?? undefined,
            feltText: feltText ?? undefined,
          }}
          rules={rules}
          seatCount={terms.seats}
          mine={mine}
          events={events}
          frames={frames}
          finishedFrom={finishedFromSeq}
        />
      </div>
      <ol class="events">
        {events.map((event: RoundEvent, place) => {
          const { seat, at } = event;
          const isOwn = seat !== undefined && mine?.includes(seat);
          return (
            <li key={place} aria-current={place === position.place}>
              <time>{new Date(at).toLocaleTimeString(usableLocale(locale))}</time>
              <span class={mine && seat !== undefined && !isOwn ? 'muted' : undefined}>
                {isOwn && <b>{words.you} · </b>}
                {describeEvent(words, money, event, finishedFromSeq)}
              </span>
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function paytableSections(words: Words, rules: Rules): Section[] {
  const main = paytableOf(rules).map(
    ({ outcome, odds }) => `${wordFor(words.outcomes, outcome)} ${odds}`,
  );
  const sideBets = (rules.sideBets ?? []).map(({ kind, pays }): Section => [
    `${words.sideBets.title}: ${words.sideBets.kinds[kind]}`,
    [
      words.help.sideBets[kind],
      linesOfKind(kind)
        .map((line) => `${nameOfSideOutcome(words, line)} ${pays[line] ?? 0}:1`)
        .join(' · '),
    ],
  ]);
  return [[words.paytable, [main.join(' · ')]], ...sideBets];
}

function RulesInWords({ round, rules, words }: Props) {
  const { paying, returning } = words.help.freeChips;
  const hasFreeChip = round.seats.some(({ mine, grantId }) => mine && grantId);
  const sections: Section[] = [
    ...ruleSections(words, rules),
    ...paytableSections(words, rules as Rules),
    ...(hasFreeChip ? [[words.freeChips.title, [paying, returning]] satisfies Section] : []),
  ];
  return (
    <section class="stack">
      <h2>{words.document.rules}</h2>
      {sections.map(([title, sentences]) => (
        <div key={title} class="whole">
          <h3>{title}</h3>
          <ul>{sentences.map((sentence) => sentence && <li key={sentence}>{sentence}</li>)}</ul>
        </div>
      ))}
    </section>
  );
}

export function DocumentPage(props: Props) {
  const { round, playerId, theme, expiresAt, words } = props;
  const [text, locale] = [words.document, usableLocale(props.locale)];
  const money = moneyIn(locale, round.currency, props.currencyDecimals);
  const results = checkDocument(props);
  // The long style names the reader's time zone, which a printed page needs.
  const formatTime = (time: string) =>
    new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'long' });
  const saveReceipt = () =>
    saveFile(
      `${round.id}-receipts.ndjson`,
      new Blob([`${JSON.stringify(round)}\n`], { type: NDJSON }),
    );
  return (
    <main class="document stack">
      <header class="row">
        <div>
          {theme && (
            <p class="casino" dir="auto">
              {theme.name}
            </p>
          )}
          <h1>{text.title}</h1>
        </div>
        <div class="row on-screen">
          {round.receipt && (
            <button type="button" class="button" onClick={saveReceipt}>
              {words.fairness.saveRoundReceipts}
            </button>
          )}
          <button type="button" class="button primary" onClick={() => print()}>
            {text.print}
          </button>
        </div>
      </header>
      <Facts
        class="facts columns"
        of={[
          [words.history.round, <code>{round.id}</code>],
          [text.player, <bdi>{playerId}</bdi>],
          [text.began, formatTime(round.startedAt)],
          [text.ended, formatTime(round.endedAt ?? round.startedAt)],
          [text.table, `${round.tableId} (${round.gameId})`],
          [
            words.you,
            seatsOf(round)
              .map((seat) => words.seat({ seat }))
              .join(', '),
          ],
        ]}
      />
      <Verdict
        {...props}
        hasPassed={[...results.inBrowser, ...results.onServer].every(({ ok }) => ok)}
      />
      <Result {...props} money={money} />
      <Events {...props} money={money} />
      <DocumentChecks {...props} {...results} />
      <RulesInWords {...props} />
      <footer class="muted on-screen">{text.expires({ time: formatTime(expiresAt) })}</footer>
    </main>
  );
}
