import type { Schemas } from '../../api/types';
import { Checks } from '../../common/checks';
import { Facts } from '../../common/facts';
import { useLoaded } from '../../common/loading';
import { api, read } from '../access';
import { Filters, PERIOD, periodOf } from '../filters';
import { count, humanize, percent, pluralize } from '../format';
import { type Column, Grid } from '../grid';
import {
  Banner,
  type BannerProps,
  CHECK_WORDS,
  Panel,
  Progress,
  RoundLink,
  TooLarge,
} from '../parts';
import { route } from '../route';
import { formatTime } from '../zone';
import { ReturnPlot } from './return-plot';

type Game = Schemas['GameReturn'];

const FAILURES: Record<string, [title: string, meaning: string] | undefined> = {
  impossible_rounds: [
    'Impossible rounds',
    'A round holds a card, seat or action that this game cannot have. Chance cannot cause that: it was edited, or the program is at fault.',
  ],
  wrong_payouts: [
    'Wrong payouts',
    'A hand or side bet was not paid what its cards and the paytable give. Chance cannot cause that.',
  ],
  unlikely_cards: [
    'Unlikely cards',
    'A fair shuffle is this uneven about once in a thousand periods. See whether other periods show the same.',
  ],
  side_bet_outside_tolerance: [
    'A side bet is outside its band',
    'Chance does that about once in a thousand periods, and no way of playing can. See whether other periods show the same.',
  ],
  above_tolerance: [
    'Above its band',
    'Players won more than chance gives in 999 periods of 1,000. See whether other periods show the same, and who won.',
  ],
  below_tolerance: [
    'Below its band',
    'Players lost more than the best play does in 999 periods of 1,000. Poor play is the usual cause: see the decisions off strategy.',
  ],
};

function verdictOn({ status, rounds, roundsNeeded, sideBets }: Game): BannerProps {
  if (status === 'ok')
    return {
      tone: 'passed',
      title: sideBets.length > 0 ? 'The main game is within its band' : 'Within its band',
    };
  if (status === 'too_few_rounds') {
    const children = `It has ${count(rounds)}, and needs about ${count(roundsNeeded)}.`;
    return { tone: 'neutral', title: 'Too few rounds to judge', children };
  }
  const [title = humanize(status), children] = FAILURES[status] ?? [];
  return { tone: 'failed', title, children };
}

type SideBet = Game['sideBets'][number];

function verdictOnSideBet({ status, roundsNeeded }: SideBet): string {
  if (status === 'ok') return 'Within its band';
  if (status === 'too_few_rounds') return `Needs about ${pluralize(roundsNeeded, 'round')}`;
  return FAILURES[status]?.[0] ?? humanize(status);
}

const RETURNS: Column<Game | SideBet>[] = [
  ['Return by money', (row) => percent(row.actualRtpPercent), 'number'],
  ['Band by money', (row) => `± ${percent(row.tolerancePercent)}`, 'number'],
  ['Return by round', (row) => percent(row.perRoundRtpPercent), 'number'],
  ['Band by round', (row) => `± ${percent(row.perRoundTolerancePercent)}`, 'number'],
];

const SIDE_BETS: Column<SideBet>[] = [
  ['Side bet', ({ kind }) => kind, 'text'],
  ['Rounds', ({ rounds }) => count(rounds), 'number'],
  ['Theoretical', ({ theoreticalRtpPercent }) => percent(theoreticalRtpPercent), 'number'],
  ...RETURNS,
  ['Verdict', verdictOnSideBet, 'text'],
];

function RoundIds({ title, ids }: { title: string; ids: string[] }) {
  const heading = ids.length < 100 ? title : `${title}: the first 100`;
  return <Grid rows={ids} columns={[[heading, (id) => <RoundLink id={id} />]]} />;
}

function GameReturn({ game, kind }: { game: Game; kind: string }) {
  const lines = game.cardChecks.map(({ name, ok, pValue }) => ({
    title: `${humanize(name)} (p = ${pValue.toPrecision(2)})`,
    ok,
  }));
  return (
    <Panel title={`${game.gameId} · ${game.currency} · ${kind}`}>
      <Banner {...verdictOn(game)} />
      <RoundIds title="Rounds with a wrong payout" ids={game.wrongPayoutRoundIds} />
      <RoundIds title="Impossible rounds" ids={game.impossibleRoundIds} />
      <Facts
        class="facts figures"
        of={[
          ['Theoretical return', percent(game.theoreticalRtpPercent)],
          ['Rounds', count(game.rounds)],
          ['Decisions off strategy', percent(game.offStrategyPercent)],
          ['Wrong payouts', count(game.wrongPayouts)],
          ['Impossible rounds', count(game.impossibleRounds)],
        ]}
      />
      <Grid rows={[game]} columns={RETURNS} />
      <ReturnPlot game={game} />
      <Grid rows={game.sideBets} columns={SIDE_BETS} />
      <Checks lines={lines} words={CHECK_WORDS} />
    </Panel>
  );
}

export function Returns() {
  const loading = useLoaded(async () =>
    read(api.GET('/audit/reports/returns', { params: { query: periodOf(route.value.query) } })),
  );
  const { real = [], play = [], shortened, from = null } = loading.data ?? {};
  return (
    <>
      <h1>Returns</h1>
      <p class="muted">
        A return is what players won or lost in settled rounds, set against their first bets: at
        100% they broke even. It is held against the game’s exact return with the best play.
      </p>
      <Filters filters={PERIOD} button="Show" />
      <Progress of={loading} />
      <TooLarge currencies={loading.data?.currenciesTooLarge} />
      {shortened && (
        <Banner tone="neutral" title="The period was shortened">
          It held too many rounds, so it begins at {formatTime(from)}.
        </Banner>
      )}
      {loading.data && real.length + play.length === 0 && (
        <p class="muted">No round was settled in this period.</p>
      )}
      {real.map((game) => (
        <GameReturn key={`${game.gameId} ${game.currency}`} game={game} kind="real money" />
      ))}
      {play.map((game) => (
        <GameReturn key={`${game.gameId} ${game.currency}`} game={game} kind="play money" />
      ))}
    </>
  );
}
