import { useRef } from 'preact/hooks';
import { freeChipsIn, type GameEvent } from '../../game/engine';
import type { Schemas } from '../api/types';
import { api, read } from './access';
import { Action } from './action';
import { moneyOf } from './amounts';
import { pluralize } from './format';
import { type Column, Grid } from './grid';
import { Banner, Progress } from './parts';
import { IN_DIALOG, useRefreshed } from './refresh';

type Audit = Schemas['RoundAudit'];

const readRound = (roundId: string) =>
  read(api.GET('/audit/rounds/{roundId}', { params: { path: { roundId } } }));

/** The ledger is used and not the record, because a void refunds what the ledger took. */
const sumStakes = ({ ledger }: Audit, playerId?: string): number =>
  ledger
    .filter((entry) => playerId === undefined || entry.playerId === playerId)
    .reduce((sum, { inPlay }) => sum + Math.max(0, inPlay), 0);

const describeStakes = (round: Audit) => moneyOf(round.record.currency).full(sumStakes(round));

/** Who has what in the round now. */
function Stakes({ id, onShow }: { id: string; onShow: (round: Audit | undefined) => void }) {
  const loading = useRefreshed(() => readRound(id), IN_DIALOG);
  const round = loading.data;
  onShow(round);
  if (!round) return <Progress of={loading} />;
  const { players, events, currency, endedAt, status } = round.record;
  const money = moneyOf(currency);
  const chips = freeChipsIn(events as GameEvent[]);
  const columns: Column<Schemas['RecordedPlayer']>[] = [
    ['Player', ({ playerId }) => playerId, 'text'],
    ['Seats', ({ seats }) => seats.join(', ')],
    [
      'At stake',
      ({ playerId, seats }) => {
        const own = chips.filter(({ seat }) => seats.includes(seat)).length;
        return `${money.full(sumStakes(round, playerId))}${own > 0 ? ` and ${pluralize(own, 'free chip')}` : ''}`;
      },
      'number',
    ],
  ];
  return (
    <>
      {endedAt && <Banner tone="warning" title={`The round is now ${status}`} />}
      {!endedAt && players.length > 1 && (
        <Banner tone="warning" title={`This ends the round for all ${players.length} players`}>
          Together they have {describeStakes(round)} at stake.
        </Banner>
      )}
      <Grid
        rows={players}
        columns={columns}
        empty={`The record names no player. The stakes are ${describeStakes(round)}.`}
      />
    </>
  );
}

/** The actions on an open round. */
export function RoundActions({ id }: { id: string }) {
  const params = { path: { roundId: id } };
  const shown = useRef<Audit | undefined>(undefined);
  const stakes = <Stakes id={id} onShow={(round) => (shown.current = round)} />;
  // A round that cannot be read has shown no figure, and must still be voidable.
  const sendVoid = async (reason: string) => {
    const quoted = shown.current;
    const current = quoted && (await readRound(id));
    if (current && sumStakes(current) !== sumStakes(quoted))
      throw new Error(
        `The stakes are now ${describeStakes(current)}. Check them, and confirm again.`,
      );
    return api.POST('/rounds/{roundId}/void', { params, body: { reason } });
  };
  return (
    <div class="row">
      <Action
        scope="rounds"
        label="Finish"
        send={(reason) => api.POST('/rounds/{roundId}/finish', { params, body: { reason } })}
        done={() => `Round ${id} was finished.`}
      >
        <p>
          Every hand of round <code>{id}</code> stands, and the round is settled by its cards. The
          round must have been idle for ten minutes.
        </p>
        {stakes}
      </Action>
      <Action
        scope="rounds"
        label="Void"
        send={sendVoid}
        done={(round) => `Round ${id} was voided, with a refund of ${describeStakes(round)}.`}
      >
        <p>
          Round <code>{id}</code> ends with no result. Every stake is refunded, and any free chip
          returns to its grant. This cannot be undone.
        </p>
        {stakes}
      </Action>
    </div>
  );
}
