import type { Schemas } from '../api/types';

import { moneyOf } from './amounts';
import type { Column } from './grid';
import { PlayerLink, RoundLink, Tag } from './parts';
import { RoundActions } from './round-actions';
import { formatTime } from './zone';

type Summary = Schemas['RoundSummary'];

function Stake({ currency, cash, chips }: { currency: string; cash: number; chips: number }) {
  const money = moneyOf(currency);
  if (chips === 0) return <>{money.full(cash)}</>;
  return (
    <>
      {cash > 0 && <div>{money.full(cash)} and</div>}
      {money.full(chips)} in free chips
    </>
  );
}

/** In a search by player the amounts are that player's, and not the whole table's. */
export const roundColumns = (playerId?: string): Column<Summary>[] => [
  ['Time', ({ endedAt, startedAt }) => formatTime(endedAt ?? startedAt)],
  [
    'Players',
    ({ playerIds }) =>
      playerIds.map((id) => (
        <div key={id}>
          <PlayerLink id={id} />
        </div>
      )),
    'text',
  ],
  ['Table', ({ tableId }) => tableId, 'text'],
  [
    'Status',
    ({ status, voidReason, currency, owed, playerOwed = owed }) => (
      <>
        <Tag of={status} />{' '}
        {playerOwed > 0 && <Tag of="owed">{`${moneyOf(currency).full(playerOwed)} owed`}</Tag>}{' '}
        {voidReason}
      </>
    ),
    'text',
  ],
  [
    playerId ? 'Player staked' : 'Staked',
    (round) => (
      <Stake
        currency={round.currency}
        cash={round.playerStaked ?? round.staked}
        chips={round.playerFreeChipValue ?? round.freeChipValue}
      />
    ),
    'number',
  ],
  [
    playerId ? 'Player’s payout' : 'Payout',
    (round) => moneyOf(round.currency).full(round.playerPaid ?? round.paid),
    'number',
  ],
  ['Round', ({ id }) => <RoundLink id={id} />],
];

export const openRoundColumns = (playerId?: string): Column<Summary>[] => [
  ...roundColumns(playerId).filter(([title]) => !/payout/i.test(title)),
  ['Times out', ({ deadline }) => formatTime(deadline)],
  ['', ({ id }) => <RoundActions id={id} />],
];
