import type { Schemas } from '../../api/types';
import { usePages } from '../../common/loading';
import { api, read } from '../access';
import { Action } from '../action';
import { humanize, pluralize } from '../format';
import { type Column, PagedGrid } from '../grid';
import { Panel, Tag } from '../parts';
import { formatTime } from '../zone';

type Player = Schemas['Player'];

/** The browser's clock may be slow, so offer Lift early and let the server decide. */
const CLOCK_SLACK_MS = 3_600_000;

const until = (time: string | null) => (time ? `until ${formatTime(time)}` : 'with no end');

export const Restrictions = (player: Omit<Player, 'limits'> & { limits: unknown[] }) => (
  <div class="row">
    {player.excluded && <Tag of="closed">{`Excluded ${until(player.excludedUntil)}`}</Tag>}
    {player.limits.length > 0 && <Tag of="limited">{pluralize(player.limits.length, 'limit')}</Tag>}
  </div>
);

export const Exclude = ({ playerId }: Player) => (
  <Action
    scope="players"
    label="Exclude"
    send={(reason, form, { at }) => {
      const days = Number(form.get('days'));
      if (form.get('kind') === 'time_out' && !days)
        throw new Error('A time-out needs a number of days.');
      const body = {
        kind: form.get('kind') as string,
        reason,
        until: days ? new Date(at + days * 86_400_000).toISOString() : undefined,
      };
      return api.POST('/players/{playerId}/exclusions', { params: { path: { playerId } }, body });
    }}
    done={(made) => `${playerId} is excluded ${until(made.until)}.`}
  >
    <p>
      {playerId} can stake nothing while it lasts.{' '}
      <b>Only the operator’s own kind can be lifted early.</b> A self-exclusion with no end lasts at
      least six months.
    </p>
    <label class="field">
      <span>Kind</span>
      <select name="kind">
        <option value="operator">The operator’s own</option>
        <option value="time_out">Time-out</option>
        <option value="self_exclusion">Self-exclusion</option>
      </select>
    </label>
    <label class="field">
      <span>Days, or empty for no end</span>
      <input name="days" type="number" min={1} max={36_500} />
    </label>
  </Action>
);

function Lift({ playerId, exclusionId }: { playerId: string; exclusionId: string }) {
  const params = { path: { playerId, exclusionId } };
  return (
    <Action
      scope="players"
      label="Lift"
      send={(reason) =>
        api.POST('/players/{playerId}/exclusions/{exclusionId}/lift', { params, body: { reason } })
      }
      done={(after) =>
        after.inForce
          ? `The exclusion now holds ${until(after.until)}.`
          : 'The exclusion is lifted.'
      }
    >
      <p>
        This exclusion of {playerId} ends: the operator’s own at once, and a self-exclusion after a
        day.
      </p>
    </Action>
  );
}

export function Exclusions({ playerId }: Player) {
  const pages = usePages((cursor) =>
    read(
      api.GET('/players/{playerId}/exclusions', {
        params: { path: { playerId }, query: { cursor } },
      }),
    ),
  );
  const columns: Column<Schemas['Exclusion']>[] = [
    ['Since', ({ createdAt }) => formatTime(createdAt)],
    ['Kind', ({ kind }) => humanize(kind)],
    ['State', (each) => (each.inForce ? `In force ${until(each.until)}` : 'Over')],
    ['Reason', ({ reason }) => reason, 'text'],
    [
      '',
      ({ id, inForce, liftableFrom, liftedAt }) =>
        inForce &&
        liftableFrom &&
        !liftedAt &&
        (Date.parse(liftableFrom) > Date.now() + CLOCK_SLACK_MS ? (
          `Can be lifted from ${formatTime(liftableFrom)}`
        ) : (
          <Lift playerId={playerId} exclusionId={id} />
        )),
    ],
  ];
  return (
    <Panel title="Exclusions">
      <PagedGrid pages={pages} columns={columns} empty="The player has never been excluded." />
    </Panel>
  );
}
