import { toDecimal } from '../../../evidence';
import type { Schemas, Table } from '../../api/types';
import { useLoaded } from '../../common/loading';
import { api } from '../access';
import { Action } from '../action';
import { parseAmount } from '../amounts';
import { Edit } from '../edit';
import {
  amountIn,
  Checkbox,
  currencyIn,
  CurrencyInput,
  numberIn,
  NumberInput,
  Select,
  textIn,
  TextInput,
} from '../form-fields';
import { Progress } from '../parts';
import { loadGames } from '../table-list';

type Change = Omit<Schemas['TableChange'], 'reason'>;

const AMOUNTS = {
  minBet: 'Least bet',
  maxBet: 'Largest bet',
  minSideBet: 'Least side bet',
  maxSideBet: 'Largest side bet',
  betStep: 'Bet step',
};

const NUMBERS = {
  maxSeatsPerPlayer: 'Most seats for one player',
  turnSeconds: 'Seconds for a decision',
  bettingSeconds: 'Seconds for bets, at a shared table',
  minRoundSeconds: 'Least seconds between bets',
};

const SETTINGS = ['sound', 'effects', 'music', 'speed'];

const labelsOf = <Name extends string>(labels: Record<Name, string>) =>
  Object.entries(labels) as [Name, string][];

/** A reply shows the policy's pace, if that is longer than the table's own. */
const ownValuesOf = (table: Table): Table => ({
  ...table,
  minRoundSeconds: table.ownMinRoundSeconds ?? table.minRoundSeconds,
});

function TableFields(table: Table) {
  const write = (amount: number) => toDecimal(amount, table.currencyDecimals);
  return (
    <>
      <p>
        The change applies to new rounds at {table.id}. Amounts are in {table.currency}.
      </p>
      <div class="pairs">
        {labelsOf(AMOUNTS).map(
          ([name, label]) =>
            table[name] !== undefined && (
              <TextInput
                key={name}
                name={name}
                label={label}
                value={write(table[name])}
                inputMode="decimal"
                required
              />
            ),
        )}
        <TextInput
          name="chips"
          label="Chips, with spaces between"
          value={table.chips.map(write).join(' ')}
          required
        />
        {labelsOf(NUMBERS).map(([name, label]) => (
          <NumberInput key={name} name={name} label={label} value={table[name]} required />
        ))}
        {Object.entries(table.name).map(([language, name]) => (
          <TextInput
            key={language}
            name={`name.${language}`}
            label={`Name (${language})`}
            value={name}
            required
          />
        ))}
      </div>
      <div class="row">
        <span class="muted">Players can set</span>
        {SETTINGS.map((setting) => (
          <Checkbox
            key={setting}
            name="settings"
            value={setting}
            defaultChecked={table.settings.includes(setting)}
          >
            {setting}
          </Checkbox>
        ))}
      </div>
    </>
  );
}

/** Only what was edited is sent, so that a default, such as chips that follow the limits, stays a default. */
function changeIn(form: FormData, table: Table): Change {
  const parse = (label: string, text: string) => parseAmount(label, text, table.currencyDecimals);
  const ticked = form.getAll('settings') as string[];
  const typed = {
    ...Object.fromEntries(
      labelsOf(AMOUNTS)
        .filter(([name]) => form.has(name))
        .map(([name, label]) => [name, parse(label, textIn(form, name))]),
    ),
    ...Object.fromEntries(labelsOf(NUMBERS).map(([name]) => [name, numberIn(form, name)])),
    chips: textIn(form, 'chips')
      .split(/\s+/)
      .map((chip) => parse('A chip', chip)),
    name: Object.fromEntries(
      Object.keys(table.name).map((language) => [language, textIn(form, `name.${language}`)]),
    ),
    settings: [...new Set([...table.settings, ...ticked])].filter((setting) =>
      ticked.includes(setting),
    ),
  };
  const edited = Object.entries(typed).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(table[name as keyof Table]),
  );
  if (edited.length === 0) throw new Error('Nothing was edited.');
  return Object.fromEntries(edited);
}

export function EditTable({ id }: Table) {
  const path = { tableId: id };
  return (
    <Edit
      scope="tables"
      label="Edit"
      load={() => api.GET('/tables/{tableId}', { params: { path } })}
      send={(reason, form, { subject, header }) =>
        api.PATCH('/tables/{tableId}', {
          params: { path, header },
          body: { ...changeIn(form, ownValuesOf(subject)), reason },
        })
      }
      done={() => `The table ${id} is changed.`}
    >
      {(table) => <TableFields {...ownValuesOf(table)} />}
    </Edit>
  );
}

function GameSelect() {
  const games = useLoaded(loadGames);
  if (!games.data) return <Progress of={games} />;
  return (
    <Select
      name="gameId"
      label="Game"
      value="six-deck"
      choices={Object.fromEntries(games.data.map(({ id }) => [id, id]))}
    />
  );
}

async function createTable(reason: string, form: FormData) {
  const [currency, name] = [currencyIn(form), textIn(form, 'name')];
  const body = {
    id: textIn(form, 'id'),
    name: name ? { en: name } : undefined,
    gameId: textIn(form, 'gameId'),
    mode: textIn(form, 'mode') as Table['mode'],
    seats: numberIn(form, 'seats'),
    currency,
    minBet: await amountIn(form, 'minBet', currency, AMOUNTS.minBet),
    maxBet: await amountIn(form, 'maxBet', currency, AMOUNTS.maxBet),
    reason,
  };
  return api.POST('/tables', { body });
}

export const CreateTable = () => (
  <Action
    scope="tables"
    label="New table"
    send={createTable}
    done={({ id }) => `The table ${id} is open.`}
  >
    <p>
      The table opens at once. <b>Its id, game, currency, mode and seats never change.</b>
    </p>
    <div class="pairs">
      <TextInput name="id" label="Id, of a-z, 0-9 and -" autofocus required />
      <TextInput name="name" label="Name, or empty for the game’s" />
      <GameSelect />
      <CurrencyInput />
      <Select name="mode" label="Mode" choices={{ solo: 'Solo', shared: 'Shared' }} />
      <NumberInput name="seats" label="Seats, or empty for the game’s" />
      <TextInput name="minBet" label={AMOUNTS.minBet} inputMode="decimal" required />
      <TextInput name="maxBet" label={AMOUNTS.maxBet} inputMode="decimal" required />
    </div>
  </Action>
);
