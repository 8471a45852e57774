import type { ComponentChildren } from 'preact';
import type { Schemas } from '../../api/types';
import { api } from '../access';
import { moneyOf } from '../amounts';
import { Edit } from '../edit';
import {
  amountIn,
  AmountInput,
  currencyIn,
  CurrencyInput,
  Select,
  textIn,
  TextInput,
} from '../form-fields';
import { humanize } from '../format';
import { type Column, Grid, moneyColumn } from '../grid';
import { describeLimit } from '../pages/change-sentences';
import { Panel } from '../parts';
import { linkTo } from '../route';
import { formatTime, zones } from '../zone';

type Player = Schemas['Player'];
type LimitKey = Schemas['LimitKey'];
type Limit = Schemas['LimitUse'];
type Change = Omit<Schemas['ProtectionChange'], 'reason'>;

const keyOf = ({ kind, period, currency }: LimitKey): LimitKey => ({ kind, period, currency });

const findLimit = ({ limits }: Player, { kind, period, currency }: LimitKey) =>
  limits.find(
    (limit) => limit.kind === kind && limit.period === period && limit.currency === currency,
  );

function describePresent(player: Player, key: LimitKey): string {
  const limit = findLimit(player, key);
  return `${player.playerId} has ${limit ? describeLimit(limit) : `no ${key.kind} limit for a ${key.period} in ${key.currency}`}.`;
}

interface EditPlayerProps {
  playerId: string;
  label: string;
  children: (player: Player) => ComponentChildren;
  changeIn: (form: FormData, player: Player) => Change | Promise<Change>;
  done: (player: Player) => string;
}

function EditPlayer({ playerId, changeIn, ...edit }: EditPlayerProps) {
  const path = { playerId };
  return (
    <Edit
      {...edit}
      scope="players"
      load={() => api.GET('/players/{playerId}', { params: { path } })}
      send={async (reason, form, { subject, header }) => {
        const body = { ...(await changeIn(form, subject)), reason };
        return api.PATCH('/players/{playerId}', { params: { path, header }, body });
      }}
    />
  );
}

async function newLimitIn(form: FormData, player: Player): Promise<Change> {
  const key = {
    kind: form.get('kind'),
    period: form.get('period'),
    currency: currencyIn(form),
  } as LimitKey;
  if (findLimit(player, key))
    throw new Error(`${describePresent(player, key)} Use Change beside that limit.`);
  return { limits: [{ ...key, amount: await amountIn(form, 'amount', key.currency) }] };
}

const AddLimit = ({ playerId }: Player) => (
  <EditPlayer
    playerId={playerId}
    label="Add a limit"
    changeIn={newLimitIn}
    done={() => `The new limit of ${playerId} is in force.`}
  >
    {({ timeZone }) => (
      <>
        <p>
          The limit applies to {playerId} from the next stake. Earlier play in the period counts.
          Periods begin at midnight in {timeZone}.
        </p>
        <div class="pairs">
          <Select
            name="kind"
            label="Kind"
            choices={{ loss: 'Loss: stakes less payouts', stake: 'Stake: all stakes' }}
          />
          <Select
            name="period"
            label="Period"
            choices={{ day: 'Day', week: 'Week', month: 'Month' }}
          />
          <TextInput name="amount" label="Amount" inputMode="decimal" required />
          <CurrencyInput />
        </div>
      </>
    )}
  </EditPlayer>
);

function LimitActions({ playerId, limit }: { playerId: string; limit: Limit }) {
  const key = keyOf(limit);
  const done = (player: Player) => describePresent(player, key);
  return (
    <div class="row">
      <EditPlayer
        playerId={playerId}
        label="Change"
        done={done}
        changeIn={async (form) => ({
          limits: [{ ...key, amount: await amountIn(form, 'amount', key.currency) }],
        })}
      >
        {(player) => (
          <>
            <p>{describePresent(player, key)}</p>
            <p>
              A lower amount applies at once. The policy may delay a higher amount. The present
              amount ends such a wait.
            </p>
            <AmountInput {...(findLimit(player, key) ?? limit)} />
          </>
        )}
      </EditPlayer>
      <EditPlayer
        playerId={playerId}
        label="Remove"
        done={done}
        changeIn={() => ({ removeLimits: [key] })}
      >
        {(player) => (
          <p>
            {describePresent(player, key)} This removes that limit. The policy may delay the
            removal.
          </p>
        )}
      </EditPlayer>
    </div>
  );
}

const ChangeZone = ({ playerId }: Player) => (
  <EditPlayer
    playerId={playerId}
    label="Change time zone"
    changeIn={(form) => ({ timeZone: textIn(form, 'timeZone') })}
    done={({ timeZone }) => `The periods of ${playerId} follow ${timeZone}.`}
  >
    {({ timeZone }) => (
      <>
        <p>
          The days, weeks and months of {playerId} begin in this zone. The next reset does not move.
        </p>
        <Select
          name="timeZone"
          label="The player’s zone"
          value={timeZone}
          choices={Object.fromEntries([...zones.value, timeZone].map((name) => [name, name]))}
        />
      </>
    )}
  </EditPlayer>
);

const LIMITS: Column<Limit>[] = [
  ['Limit', ({ kind, period }) => `${humanize(kind)}, each ${period}`],
  moneyColumn('Amount', 'amount'),
  moneyColumn('Used', 'used'),
  ['Resets', ({ resetsAt }) => formatTime(resetsAt)],
  [
    'Loosens',
    ({ currency, loosens }) =>
      loosens
        ? `${loosens.amount === null ? 'Is removed' : `To ${moneyOf(currency).full(loosens.amount)}`} at ${formatTime(loosens.at)}`
        : '–',
  ],
];

export const Limits = (player: Player) => (
  <Panel title="Limits">
    <Grid
      rows={player.limits}
      columns={[
        ...LIMITS,
        ['', (limit: Limit) => <LimitActions playerId={player.playerId} limit={limit} />],
      ]}
      empty="The player has no limit."
    />
    <div class="row">
      <AddLimit {...player} />
      <ChangeZone {...player} />
      <span class="muted">Periods follow {player.timeZone}.</span>
      <a href={linkTo('protection', { playerId: player.playerId })}>
        Refused stakes and past limits
      </a>
    </div>
  </Panel>
);
