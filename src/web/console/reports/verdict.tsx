import type { Schemas } from '../../api/types';
import { moneyOf } from '../amounts';
import { pluralize } from '../format';
import { type Column, Grid } from '../grid';
import { Banner, Panel, RoundLink } from '../parts';
import { linkTo, route } from '../route';
import { formatTime } from '../zone';

const CAUSES: Record<string, string | undefined> = {
  unlike_ledger: 'Its stakes or payouts are not those of the ledger.',
  removed: 'The ledger or the log knows of it, but it is gone.',
  missing_from_log: 'It has ended, and is neither sealed nor waiting to be.',
};

const FAULTY_ROUNDS: Column<Schemas['RoundAmiss']>[] = [
  ['Round', ({ roundId }) => <RoundLink id={roundId} />],
  [
    'What is wrong',
    ({ causes }) => causes.map((cause) => CAUSES[cause] ?? cause).join(' '),
    'text',
  ],
];

function faultsIn(books: Schemas['Reconciliation']): string[] {
  const counts: [number, string, string][] = [
    [books.roundsUnlikeLedger, 'round', 'unlike the ledger'],
    [books.roundsRemoved, 'round', 'removed'],
    [books.roundsMissingFromLog, 'round', 'missing from the log'],
    [books.gapsInLog, 'gap', 'in the log'],
    [books.sweep.sumsUnlikeRows, 'set', 'of rollups that differ from the rows'],
  ];
  return [
    ...counts.flatMap(([many, noun, fault]) =>
      many > 0 ? `${pluralize(many, noun)} ${fault}` : [],
    ),
    ...[...books.real, ...books.play].flatMap(({ currency, difference, inPlayDifference }) => [
      ...(difference ? [`balances are out by ${moneyOf(currency).signed(difference)}`] : []),
      ...(inPlayDifference
        ? [`money in play is out by ${moneyOf(currency).signed(inPlayDifference)}`]
        : []),
    ]),
  ];
}

export function BooksVerdict({ books }: { books: Schemas['Reconciliation'] }) {
  const owed = [...books.real, ...books.play]
    .flatMap(({ currency, owed }) => (owed > 0 ? moneyOf(currency).full(owed) : []))
    .join(' and ');
  return (
    <>
      {!books.balanced && (
        <Banner tone="failed" title="The books do not balance">
          Found: {faultsIn(books).join('; ') || 'a difference in a currency that is left out'}.
        </Banner>
      )}
      {books.balanced && !owed && (
        <Banner tone="passed" title="The books balance">
          Nothing is owed to players from before the period’s end.
        </Banner>
      )}
      {owed && (
        <Banner
          tone="warning"
          title={
            books.balanced ? 'The books balance, but money is still owed' : 'Money is still owed'
          }
        >
          The operator’s wallet has yet to confirm {owed}. <a href={linkTo('now')}>See the calls</a>
        </Banner>
      )}
      {books.sweep.checkedSince && (
        <p class="muted">
          Up to {formatTime(books.sweep.summedUntil)} this rests on rollups, which were all held
          against their rows since {formatTime(books.sweep.checkedSince)}.{' '}
          <a href={linkTo('reports', { ...route.value.query, full: 'true' })}>Read every row</a>
        </p>
      )}
      {books.roundsAmiss.length > 0 && (
        <Panel
          title={`Rounds that are amiss${books.roundsAmiss.length === 100 ? ': the first 100' : ''}`}
        >
          <Grid rows={books.roundsAmiss} columns={FAULTY_ROUNDS} />
        </Panel>
      )}
    </>
  );
}
