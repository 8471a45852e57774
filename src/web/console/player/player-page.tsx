import { statementLink } from './statement';
import { PRESETS } from '../period-fields';
import type { Schemas } from '../../api/types';
import { useLoaded, usePages } from '../../common/loading';
import { api, read } from '../access';
import { Action } from '../action';
import { CALLS_WITH_ROUND, isOwed } from '../call-list';
import { authorOf, pluralize } from '../format';
import { GrantChips, GRANTS } from '../grants';
import { type Column, Grid, moneyColumn, PagedGrid } from '../grid';
import {
  Banner,
  Download,
  ErrorMessage,
  Panel,
  Progress,
  SessionLink,
  Tag,
  WithBonus,
} from '../parts';
import { openRoundColumns, roundColumns } from '../round-list';
import { linkTo } from '../route';
import { formatTime } from '../zone';
import { Limits } from './limits';
import { Exclude, Exclusions, Restrictions } from './protection';

const PAGE = 10;

type Wallet = Schemas['WalletSummary'];

/** The list of wallets lacks the balances in an operator's own wallet, so ask for each. */
function Balance({ playerId, currency }: Wallet) {
  const loading = useLoaded(() =>
    read(api.GET('/wallets/{playerId}/{currency}', { params: { path: { playerId, currency } } })),
  );
  if (!loading.data) return <Progress of={loading} />;
  const { balance, bonusBalance } = loading.data;
  if (balance === null) return <>The wallet did not answer</>;
  return <WithBonus currency={currency} amount={balance} bonus={bonusBalance} />;
}

const WALLETS: Column<Wallet>[] = [
  [
    'Currency',
    ({ currency, external }) => (external ? `${currency}, in the operator’s wallet` : currency),
  ],
  ['Balance', (wallet) => <Balance {...wallet} />, 'number'],
  moneyColumn('In play', 'inPlay'),
  ['Last entry', ({ lastEntryAt }) => formatTime(lastEntryAt)],
];

const EndSession = ({ id, playerId, tableId }: Schemas['SessionSummary']) => (
  <Action
    scope="sessions"
    label="End"
    send={(reason) =>
      api.DELETE('/sessions/{sessionId}', {
        params: { path: { sessionId: id }, query: { reason } },
      })
    }
    done={() => 'The session has ended.'}
  >
    <p>
      The session of {playerId} at {tableId} ends now. An open round stays open, for a new session
      or its timeout.
    </p>
  </Action>
);

const SESSIONS: Column<Schemas['SessionSummary']>[] = [
  ['Began', ({ startedAt }) => formatTime(startedAt)],
  ['Table', ({ tableId }) => tableId, 'text'],
  ['Opened by', authorOf, 'text'],
  [
    'Ended',
    (session) =>
      session.endedAt ? (
        formatTime(session.endedAt)
      ) : (
        <div class="row">
          <Tag of="open">live</Tag>
          <EndSession {...session} />
        </div>
      ),
  ],
  ['Its rounds', ({ id }) => <SessionLink id={id} />],
];

/** The other lists show only the latest calls, so an old debt could be missed there. */
function Owed({ playerId }: { playerId: string }) {
  const calls = (status: string) =>
    read(api.GET('/audit/wallet-calls', { params: { query: { playerId, status, limit: 200 } } }));
  const loading = useLoaded(() => Promise.all([calls('pending'), calls('held')]));
  if (!loading.data) return <Progress of={loading} />;
  const owed = loading.data.flatMap(({ items }) => items.filter(isOwed));
  if (owed.length === 0) return null;
  return (
    <Panel title="Owed to the player">
      <Banner
        tone="warning"
        title={`The operator’s wallet has yet to confirm ${pluralize(owed.length, 'call')}`}
      />
      <Grid rows={owed} columns={CALLS_WITH_ROUND} />
    </Panel>
  );
}

/** An open round may be older than the latest rounds, so it has its own list. */
function OpenRounds({ playerId }: { playerId: string }) {
  const open = usePages((cursor) =>
    read(api.GET('/audit/rounds', { params: { query: { playerId, status: 'open', cursor } } })),
  );
  if (!open.data?.length) return <ErrorMessage error={open.error} />;
  return (
    <Panel title="Still open">
      <PagedGrid pages={open} columns={openRoundColumns(playerId)} />
    </Panel>
  );
}

function PlayerDetails({ player }: { player: Schemas['Player'] }) {
  const { playerId } = player;
  const paged = (cursor?: string) => ({ params: { query: { playerId, limit: PAGE, cursor } } });
  const wallets = usePages((cursor) => read(api.GET('/wallets', paged(cursor))));
  const sessions = usePages((cursor) => read(api.GET('/sessions', paged(cursor))));
  const rounds = usePages((cursor) => read(api.GET('/audit/rounds', paged(cursor))));
  const grants = usePages((cursor) => read(api.GET('/grants', paged(cursor))));
  const calls = usePages((cursor) => read(api.GET('/audit/wallet-calls', paged(cursor))));
  const data = () =>
    api.GET('/audit/players/{playerId}/export', {
      params: { path: { playerId } },
      parseAs: 'blob',
    });
  return (
    <>
      {wallets.data?.length === 0 && (
        <Banner tone="warning" title="Nobody has played or deposited under this id">
          Check it before you exclude.
        </Banner>
      )}
      <Restrictions {...player} />
      <div class="row">
        <Exclude {...player} />
        <GrantChips playerId={playerId} />
        <Download file="player.ndjson" from={data}>
          All the player’s data
        </Download>
        <a href={statementLink(playerId, PRESETS['Last 30 days']())}>Statement</a>
        <a href={linkTo('rounds', { playerId })}>Search their rounds</a>
        <a href={linkTo('transactions', { playerId })}>Search their transactions</a>
        <a href={linkTo('changes', { subject: 'player', subjectId: playerId })}>Changes</a>
      </div>
      <Owed playerId={playerId} />
      <OpenRounds playerId={playerId} />
      <Panel title="Balances">
        <PagedGrid pages={wallets} columns={WALLETS} empty="The player has no wallet here." />
      </Panel>
      <Panel title="Rounds">
        <PagedGrid
          pages={rounds}
          columns={roundColumns(playerId)}
          empty="The player has played no round."
        />
      </Panel>
      <Panel title="Free chips">
        <PagedGrid pages={grants} columns={GRANTS} empty="The player has had no free chips." />
      </Panel>
      <Panel title="Wallet calls">
        <PagedGrid
          pages={calls}
          columns={CALLS_WITH_ROUND}
          empty="No operator’s wallet has been called for this player."
        />
      </Panel>
      <Panel title="Sessions">
        <PagedGrid pages={sessions} columns={SESSIONS} empty="The player has had no session." />
      </Panel>
      <Limits {...player} />
      <Exclusions {...player} />
    </>
  );
}

export function PlayerPage({ playerId }: { playerId: string }) {
  const loading = useLoaded(() =>
    read(api.GET('/players/{playerId}', { params: { path: { playerId } } })),
  );
  return (
    <>
      <h1>
        Player <code>{playerId}</code>
      </h1>
      <Progress of={loading} />
      {loading.data && <PlayerDetails player={loading.data} />}
    </>
  );
}
