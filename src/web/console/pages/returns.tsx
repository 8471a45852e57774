import type { Schemas } from '../../api/types';
import { Checks } from '../../common/checks';
import { Facts } from '../../common/facts';
import { useLoaded } from '../../common/loading';
import { api, read } from '../access';
import { Filters, queryOf, REPORT_PERIOD } from '../filters';
import { count, moment, percent, titled } from '../format';
import { Banner, CHECK_WORDS, Panel, Progress } from '../parts';
import { ReturnPlot } from './return-plot';

const CALM = new Map<string, Parameters<typeof Banner>[0]>([
  ['ok', { tone: 'passed', title: 'Within its band' }],
  ['too_few_rounds', { tone: 'neutral', title: 'Too few rounds to judge' }],
]);

function GameReturn({ game, kind }: { game: Schemas['GameReturn']; kind: string }) {
  const lines = game.cardChecks.map(({ name, ok, pValue }) => ({
    title: `${titled(name)} (p = ${pValue.toPrecision(2)})`,
    ok,
  }));
  return (
    <Panel title={`${game.gameId} · ${game.currency} · ${kind}`}>
      <Banner {...(CALM.get(game.status) ?? { tone: 'failed', title: titled(game.status) })} />
      <div class="figures">
        <Facts
          of={[
            ['Actual return', percent(game.actualRtpPercent)],
            ['Theoretical', percent(game.theoreticalRtpPercent)],
            ['Band', `± ${percent(game.tolerancePercent)}`],
            ['Rounds', count(game.rounds)],
            ['Decisions off strategy', percent(game.offStrategyPercent)],
            ['Wrong payouts', count(game.wrongPayouts)],
            ['Impossible rounds', count(game.impossibleRounds)],
          ]}
        />
      </div>
      <ReturnPlot game={game} />
      <Checks lines={lines} words={CHECK_WORDS} />
    </Panel>
  );
}

export function Returns() {
  const params = { query: queryOf(REPORT_PERIOD) };
  const loading = useLoaded(() => read(api.GET('/audit/reports/returns', { params })), []);
  const { real = [], play = [], shortened, from = null } = loading.data ?? {};
  return (
    <>
      <h1>Returns</h1>
      <Filters filters={REPORT_PERIOD} button="Show" />
      <Progress of={loading} />
      {shortened && (
        <Banner tone="neutral" title="The period was shortened">
          It held too many rounds, so it begins at {moment(from)} UTC.
        </Banner>
      )}
      {loading.data && real.length + play.length === 0 && (
        <p class="muted">No round was settled in this period.</p>
      )}
      {real.map((game) => (
        <GameReturn key={`${game.gameId} ${game.currency}`} game={game} kind="real money" />
      ))}
      {play.map((game) => (
        <GameReturn key={game.gameId} game={game} kind="play money" />
      ))}
    </>
  );
}
