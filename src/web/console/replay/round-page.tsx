import type { Schemas } from '../../api/types';
import { Checks } from '../../common/checks';
import { Facts } from '../../common/facts';
import { useLoaded } from '../../common/loading';
import { api } from '../access';
import { moment, moneyOf, titled } from '../format';
import { type Column, Grid } from '../grid';
import { Banner, CHECK_WORDS, Download, Panel, Progress } from '../parts';
import { linkTo } from '../route';
import { examine, type Examined } from './examine';
import { Player } from './player';

const LEDGER: Column<Schemas['AuditEntry']>[] = [
  ['Time (UTC)', ({ at }) => moment(at)],
  ['Player', ({ playerId }) => playerId, 'text'],
  ['Kind', ({ kind }) => titled(kind)],
  ['Amount', ({ currency, amount }) => moneyOf(currency).signed(amount), 'number'],
  [
    'Balance after',
    ({ currency, balanceAfter }) =>
      balanceAfter === null ? '–' : moneyOf(currency).full(balanceAfter),
    'number',
  ],
];

const PLAYERS: Column<Schemas['RecordedPlayer']>[] = [
  ['Player', ({ playerId }) => <a href={linkTo('rounds', { playerId })}>{playerId}</a>, 'text'],
  ['Seats', ({ seats }) => seats.join(', ')],
  [
    'Session',
    ({ sessionId }) => (
      <a href={linkTo('rounds', { sessionId })}>
        <code>{sessionId}</code>
      </a>
    ),
    'text',
  ],
  ['Client seed', ({ clientSeed }) => <code>{clientSeed ?? '–'}</code>, 'text'],
];

function Verdict({ verdict }: Pick<Examined, 'verdict'>) {
  if (!verdict)
    return (
      <Banner tone="neutral" title="This round is still open">
        It can be checked once it ends.
      </Banner>
    );
  const failed = verdict.lines.filter(({ ok }) => !ok).map(({ title }) => title.toLowerCase());
  if (!verdict.verified)
    return (
      <Banner tone="failed" title="This round FAILED verification">
        Failed: {failed.join(', ')}.
      </Banner>
    );
  return (
    <Banner tone="passed" title="Verified">
      Every check holds
      {verdict.sealed
        ? ', and the round is sealed in the log.'
        : '. The round is not in the log yet.'}
    </Banner>
  );
}

const Particulars = ({ record }: Pick<Examined, 'record'>) => (
  <Panel title="Record">
    <Facts
      of={[
        ['Table and game', `${record.tableId}, ${record.gameId}`],
        ['Began and ended (UTC)', `${moment(record.startedAt)}, ${moment(record.endedAt)}`],
        ['Commitment', <code>{record.serverSeedHash}</code>],
        ['Server seed', <code>{record.serverSeed ?? 'Not revealed yet'}</code>],
      ]}
    />
    <Grid rows={record.players} columns={PLAYERS} empty="The record names no player." />
  </Panel>
);

export function RoundPage({ roundId }: { roundId: string }) {
  const loading = useLoaded(() => examine(roundId), [roundId]);
  const round = loading.data;
  const evidence = () =>
    api.GET('/audit/export', { params: { query: { roundId } }, parseAs: 'blob' });
  return (
    <>
      <div class="row heading">
        <h1>
          Round <code>{roundId}</code>
        </h1>
        {round?.verdict?.sealed && (
          <Download file={`round-${roundId}.ndjson`} from={evidence}>
            Evidence
          </Download>
        )}
      </div>
      <Progress of={loading} />
      {round && (
        <>
          <Verdict verdict={round.verdict} />
          {round.record.void && (
            <Banner tone="neutral" title="Void">
              {round.record.void.reason}
            </Banner>
          )}
          <div class="replay" data-verified={round.verdict?.verified}>
            <Player round={round} />
            {round.verdict && (
              <Panel title="Checks">
                <Checks lines={round.verdict.lines} words={CHECK_WORDS} />
              </Panel>
            )}
            <Panel title="Ledger">
              <Grid
                rows={round.ledger}
                columns={LEDGER}
                empty="The ledger has no entry for this round."
              />
            </Panel>
            <Particulars record={round.record} />
          </div>
        </>
      )}
    </>
  );
}
