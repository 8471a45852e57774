import type { RoundRecord } from '../../../evidence';
import type { Schemas } from '../../api/types';
import { Checks } from '../../common/checks';
import { Facts } from '../../common/facts';
import { useLoaded } from '../../common/loading';
import { api } from '../access';
import { isUnconfirmed } from '../call-list';
import { authorOf } from '../format';
import { type Column, Grid } from '../grid';
import { Banner, CHECK_WORDS, Download, Panel, PlayerLink, Progress, SessionLink } from '../parts';
import { RoundActions } from '../round-actions';
import { formatTime } from '../zone';
import { describeDetail } from './check-details';
import { type CheckedRound, checkRound } from './check-round';
import { DocumentLink } from './document-link';
import { Ledger, Unpaid } from './ledger';
import { Receipts } from './receipts';
import { Replay } from './replay';

const PLAYERS: Column<Schemas['RecordedPlayer']>[] = [
  ['Player', ({ playerId }) => <PlayerLink id={playerId} />, 'text'],
  ['Seats', ({ seats }) => seats.join(', ')],
  ['Session', ({ sessionId }) => <SessionLink id={sessionId} />, 'text'],
  ['Client seed', ({ clientSeed }) => <code>{clientSeed ?? '–'}</code>, 'text'],
];

/** The felt and the events name only seats. */
const Seated = ({ players }: { players: Schemas['RecordedPlayer'][] }) => (
  <p class="row">
    {players.map(({ playerId, seats }) => (
      <span key={playerId}>
        {seats.length > 1 ? 'Seats' : 'Seat'} {seats.join(', ')}: <PlayerLink id={playerId} />
      </span>
    ))}
  </p>
);

function Verdict({ verdict, walletCalls }: CheckedRound) {
  if (!verdict)
    return (
      <Banner tone="neutral" title="This round is still open">
        It can be checked once it ends.
      </Banner>
    );
  const failed = verdict.lines.filter(({ ok }) => !ok).map(({ title }) => title.toLowerCase());
  if (verdict.isStacked)
    return (
      <Banner tone="failed" title="Not a fair round: its cards were chosen">
        A sandbox stacked the shoe. The decisions and payouts follow the rules.
      </Banner>
    );
  if (!verdict.verified)
    return (
      <Banner tone="failed" title="This round FAILED verification">
        Failed: {failed.join(', ')}.
      </Banner>
    );
  const isUnpaid = walletCalls.some(isUnconfirmed);
  return (
    <Banner
      tone={isUnpaid ? 'neutral' : 'passed'}
      title={isUnpaid ? 'Played rightly, but the wallet has not confirmed payment' : 'Verified'}
    >
      Every check holds
      {verdict.sealed
        ? ', and the round is sealed in the log.'
        : '. The round is not in the log yet.'}
    </Banner>
  );
}

const RecordPanel = ({ record }: Pick<CheckedRound, 'record'>) => (
  <Panel title="Record">
    <Facts
      of={[
        ['Table and game', `${record.tableId}, ${record.gameId}`],
        ['Began and ended', `${formatTime(record.startedAt)}, ${formatTime(record.endedAt)}`],
        ['Commitment', <code>{record.serverSeedHash}</code>],
        ['Server seed', <code>{record.serverSeed ?? 'Not revealed yet'}</code>],
      ]}
    />
    <Grid rows={record.players} columns={PLAYERS} empty="The record names no player." />
  </Panel>
);

export function RoundPage({ roundId }: { roundId: string }) {
  const loading = useLoaded(() => checkRound(roundId));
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
          <Seated players={round.record.players} />
          <Unpaid {...round} />
          <Verdict {...round} />
          {!round.record.endedAt && <RoundActions id={roundId} />}
          {round.record.void && (
            <Banner
              tone="neutral"
              title={`Voided by: ${authorOf({ keyId: round.record.void.keyId, keyName: round.voidKeyName })}`}
            >
              {round.record.void.reason}
            </Banner>
          )}
          {round.finish && (
            <Banner tone="neutral" title={`Finished by: ${authorOf(round.finish)}`}>
              {round.finish.reason}
            </Banner>
          )}
          {round.record.endedAt && <DocumentLink record={round.record} />}
          <div class="replay" data-verified={round.verdict?.verified}>
            <Replay round={round} />
            {round.verdict && (
              <Panel title="Checks">
                <Checks
                  lines={round.verdict.lines.map((line) => ({
                    ...line,
                    detail: describeDetail(line.detail ?? '', round.record),
                  }))}
                  words={CHECK_WORDS}
                />
              </Panel>
            )}
          </div>
          <Ledger {...round} />
          <div class="halves">
            <RecordPanel record={round.record} />
            <Receipts record={round.record as RoundRecord} />
          </div>
        </>
      )}
    </>
  );
}
