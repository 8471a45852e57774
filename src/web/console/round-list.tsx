import type { Schemas } from '../api/types';
import { api } from './access';
import { Action } from './action';
import { moneyOf } from './amounts';
import type { Column } from './grid';
import { PlayerLink, RoundLink, Tag } from './parts';
import { formatTime } from './zone';

type Summary = Schemas['RoundSummary'];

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
    ({ status, voidReason }) => (
      <>
        <Tag of={status} /> {voidReason}
      </>
    ),
    'text',
  ],
  [
    playerId ? 'Player staked' : 'Staked',
    (round) => moneyOf(round.currency).full(round.playerStaked ?? round.staked),
    'number',
  ],
  [
    playerId ? 'Player’s payout' : 'Payout',
    (round) => moneyOf(round.currency).full(round.playerPaid ?? round.paid),
    'number',
  ],
  ['Round', ({ id }) => <RoundLink id={id} />],
];

/** The actions on an open round. */
export function RoundActions({
  id,
  staked,
  currency,
}: Pick<Summary, 'id' | 'staked' | 'currency'>) {
  const params = { path: { roundId: id } };
  const stakes = moneyOf(currency).full(staked);
  return (
    <div class="row">
      <Action
        scope="rounds"
        label="Finish"
        send={(reason) => api.POST('/rounds/{roundId}/finish', { params, body: { reason } })}
        done={() => `Round ${id} was finished.`}
      >
        <p>
          Every hand of round <code>{id}</code>, with {stakes} at stake, stands, and the round is
          settled by its cards. It must have been idle for ten minutes.
        </p>
      </Action>
      <Action
        scope="rounds"
        label="Void"
        send={(reason) => api.POST('/rounds/{roundId}/void', { params, body: { reason } })}
        done={() => `Round ${id} was voided.`}
      >
        <p>
          Round <code>{id}</code> ends with no result, and its stakes of {stakes} are refunded. Any
          free chip returns to its grant. This cannot be undone.
        </p>
      </Action>
    </div>
  );
}
