import type { ComponentChildren } from 'preact';
import type { Schemas } from '../../api/types';
import { Facts } from '../../common/facts';
import { useLoaded } from '../../common/loading';
import { api, read } from '../access';
import { Action } from '../action';
import { moneyOf } from '../amounts';
import { ANY_VERSION, Edit } from '../edit';
import {
  amountIn,
  AmountInput,
  Checkbox,
  currencyIn,
  CurrencyInput,
  numberIn,
  NumberInput,
  TextInput,
} from '../form-fields';
import { count } from '../format';
import { type Column, Grid, moneyColumn } from '../grid';
import { Banner, Panel, Progress, Tag } from '../parts';
import { linkTo } from '../route';

type Operator = Schemas['OperatorStatus'];
type Policy = Schemas['Policy'];
type Cap = Schemas['LossCap'];
type Change = Omit<Schemas['OperatorChange'], 'reason'>;
type Rule = Exclude<keyof Policy, 'sessionLossCaps'>;

/** The type makes the compiler ask for each new field of the policy. */
const RULES: {
  [Name in Rule]: [
    label: string,
    kind: Policy[Name] extends boolean | undefined ? 'flag' : 'number',
  ];
} = {
  minRoundSeconds: ['Least seconds between bets', 'number'],
  maxIdleSeconds: ['Most seconds of an idle session', 'number'],
  limitLooseningSeconds: ['Seconds before a limit loosens', 'number'],
  minReturnPercent: ['Least return of a game, in %', 'number'],
  noSpeedControl: ['No table offers a speed setting', 'flag'],
  oneOpenRound: ['A player has one open round at most', 'flag'],
  haltOnFault: ['No new bets while the logs or a self-check fail', 'flag'],
};

const rulesOf = (kind?: 'flag' | 'number') =>
  (Object.keys(RULES) as Rule[])
    .filter((name) => !kind || RULES[name][1] === kind)
    .map((name) => ({ name, label: RULES[name][0] }));

interface EditPolicyProps {
  label: string;
  children: (policy: Policy) => ComponentChildren;
  changeIn: (form: FormData, policy: Policy) => Change | Promise<Change>;
}

const EditPolicy = ({ label, changeIn, children }: EditPolicyProps) => (
  <Edit
    scope="policy"
    label={label}
    load={() => api.GET('/operator')}
    send={async (reason, form, { subject, header }) => {
      const body = { ...(await changeIn(form, subject.policy)), reason };
      return api.PATCH('/operator', { params: { header }, body });
    }}
    done={() => 'The policy is changed.'}
  >
    {({ policy }) => children(policy)}
  </Edit>
);

function rulesIn(form: FormData, policy: Policy): Change {
  const typed: (readonly [Rule, number | boolean | undefined])[] = [
    ...rulesOf('number').map(({ name }) => [name, numberIn(form, name)] as const),
    ...rulesOf('flag').map(({ name }) => [name, form.has(name) || undefined] as const),
  ];
  const edited = typed.filter(([name, value]) => value !== policy[name]);
  if (edited.length === 0) throw new Error('Nothing was edited.');
  const set = edited.filter(([, value]) => value !== undefined);
  return {
    policy: set.length > 0 ? Object.fromEntries(set) : undefined,
    removePolicy: edited.filter(([, value]) => value === undefined).map(([name]) => name),
  };
}

const EditRules = () => (
  <EditPolicy label="Edit the rules" changeIn={rulesIn}>
    {(policy) => (
      <>
        <p>
          The rules apply at once to every table and session. An empty field turns its rule off.{' '}
          <b>A table whose game returns less than the least return is closed.</b>
        </p>
        <div class="pairs">
          {rulesOf('number').map((rule) => (
            <NumberInput
              key={rule.name}
              {...rule}
              value={policy[rule.name] as number | undefined}
              step="any"
            />
          ))}
        </div>
        {rulesOf('flag').map(({ name, label }) => (
          <Checkbox key={name} name={name} defaultChecked={!!policy[name]}>
            {label}
          </Checkbox>
        ))}
      </>
    )}
  </EditPolicy>
);

const findCap = ({ sessionLossCaps }: Policy, currency: string) =>
  sessionLossCaps?.find((cap) => cap.currency === currency);

function describeCap(policy: Policy, currency: string): string {
  const cap = findCap(policy, currency);
  return cap
    ? `A session may lose at most ${moneyOf(currency).full(cap.amount)}.`
    : `There is no cap in ${currency}.`;
}

const capIn = async (form: FormData, currency: string): Promise<Change> => ({
  policy: { sessionLossCaps: [{ currency, amount: await amountIn(form, 'amount', currency) }] },
});

function newCapIn(form: FormData, policy: Policy) {
  const currency = currencyIn(form);
  if (findCap(policy, currency))
    throw new Error(`${describeCap(policy, currency)} Use Change beside that cap.`);
  return capIn(form, currency);
}

const AddCap = () => (
  <EditPolicy label="Add a cap" changeIn={newCapIn}>
    {() => (
      <>
        <p>No session in this currency can lose more. The cap applies to live sessions too.</p>
        <div class="pairs">
          <TextInput name="amount" label="Amount" inputMode="decimal" required />
          <CurrencyInput />
        </div>
      </>
    )}
  </EditPolicy>
);

const CapActions = ({ currency, amount }: Cap) => (
  <div class="row">
    <EditPolicy label="Change" changeIn={(form) => capIn(form, currency)}>
      {(policy) => (
        <>
          <p>{describeCap(policy, currency)}</p>
          <AmountInput currency={currency} amount={findCap(policy, currency)?.amount ?? amount} />
        </>
      )}
    </EditPolicy>
    <EditPolicy label="Remove" changeIn={() => ({ removeSessionLossCaps: [{ currency }] })}>
      {(policy) => <p>{describeCap(policy, currency)} This removes that cap at once.</p>}
    </EditPolicy>
  </div>
);

const CAPS: Column<Cap>[] = [
  ['Currency', ({ currency }) => currency],
  moneyColumn('Most that a session may lose', 'amount'),
  ['', (cap) => <CapActions {...cap} />],
];

function OpenOrClosePlay({ id, status: present }: Operator) {
  const status = present === 'open' ? 'closed' : 'open';
  return (
    <Action
      scope="policy"
      label={status === 'open' ? 'Reopen play' : 'Close all play'}
      send={(reason) =>
        api.PATCH('/operator', { params: { header: ANY_VERSION }, body: { status, reason } })
      }
      done={() => `Play at ${id} is ${status}.`}
    >
      {status === 'open' ? (
        <p>Every open table takes bets again.</p>
      ) : (
        <p>
          <b>No table takes a new bet from any player</b>, until you reopen play. Rounds under way
          can still be finished.
        </p>
      )}
    </Action>
  );
}

const describeRule = (value?: number | boolean) =>
  typeof value === 'number' ? count(value) : value ? 'On' : 'Off';

const Details = (operator: Operator) => (
  <>
    <Panel title="All play">
      {operator.suspended && (
        <Banner tone="warning" title="Your partner has stopped new bets">
          Only the partner can undo that.
        </Banner>
      )}
      <div class="row">
        <Tag of={operator.status} />
        <OpenOrClosePlay {...operator} />
      </div>
    </Panel>
    <Panel title="Rules">
      <Facts
        class="facts pairs"
        of={rulesOf().map(({ name, label }) => [label, describeRule(operator.policy[name])])}
      />
      <div class="row">
        <EditRules />
      </div>
    </Panel>
    <Panel title="Caps on a session’s loss">
      <Grid rows={operator.policy.sessionLossCaps ?? []} columns={CAPS} empty="There is no cap." />
      <div class="row">
        <AddCap />
      </div>
    </Panel>
    <a href={linkTo('changes', { subject: 'operator' })}>Earlier changes</a>
  </>
);

export function PolicyPage() {
  const operator = useLoaded(() => read(api.GET('/operator')));
  return (
    <>
      <h1>Policy</h1>
      <Progress of={operator} />
      {operator.data && <Details {...operator.data} />}
    </>
  );
}
