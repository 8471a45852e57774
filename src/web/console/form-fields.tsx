import type { RenderableProps } from 'preact';
import { useId } from 'preact/hooks';
import { toDecimal } from '../../evidence';
import { useLoaded } from '../common/loading';
import { decimalsOf, parseAmount } from './amounts';
import { Progress } from './parts';
import { loadTables } from './table-list';

export const textIn = (form: FormData, name: string): string =>
  ((form.get(name) as string | null) ?? '').trim();

/** Undefined if the field is empty. */
export const numberIn = (form: FormData, name: string): number | undefined =>
  textIn(form, name) === '' ? undefined : Number(textIn(form, name));

export const amountIn = async (
  form: FormData,
  name: string,
  currency: string,
  label = 'The amount',
) => parseAmount(label, textIn(form, name), await decimalsOf(currency));

export const currencyIn = (form: FormData): string => textIn(form, 'currency').toUpperCase();

export const Field = ({ label, children }: RenderableProps<{ label: string }>) => (
  <label class="field">
    <span>{label}</span>
    {children}
  </label>
);

interface InputProps<Value> {
  name: string;
  label: string;
  value?: Value;
  required?: boolean;
  autofocus?: boolean;
}

export const TextInput = ({
  label,
  value,
  ...input
}: InputProps<string> & { inputMode?: 'decimal'; list?: string }) => (
  <Field label={label}>
    <input type="text" autocomplete="off" spellcheck={false} defaultValue={value} {...input} />
  </Field>
);

/** The server has the bounds, and its refusal gives them. */
export const NumberInput = ({ label, value, ...input }: InputProps<number> & { step?: 'any' }) => (
  <Field label={label}>
    <input type="number" min={0} defaultValue={value?.toString()} {...input} />
  </Field>
);

export const Checkbox = ({
  children,
  ...input
}: RenderableProps<{ name: string; value?: string; defaultChecked?: boolean }>) => (
  <label class="checkbox">
    <input type="checkbox" {...input} />
    <span>{children}</span>
  </label>
);

export const Select = ({
  name,
  label,
  value,
  choices,
}: InputProps<string> & { choices: Record<string, string> }) => (
  <Field label={label}>
    <select name={name} required>
      {Object.entries(choices).map(([choice, text]) => (
        <option key={choice} value={choice} selected={choice === value}>
          {text}
        </option>
      ))}
    </select>
  </Field>
);

export function AmountInput({ currency, amount }: { currency: string; amount: number }) {
  const decimals = useLoaded(() => decimalsOf(currency));
  if (decimals.data === undefined) return <Progress of={decimals} />;
  return (
    <TextInput
      name="amount"
      label={`Amount, in ${currency}`}
      inputMode="decimal"
      value={toDecimal(amount, decimals.data)}
      required
    />
  );
}

/** It suggests the tables' currencies, and takes any other. */
export function CurrencyInput() {
  const [list, { data: tables = [] }] = [useId(), useLoaded(loadTables)];
  return (
    <>
      <TextInput name="currency" label="Currency" list={list} required />
      <datalist id={list}>
        {[...new Set(tables.map(({ currency }) => currency))].map((currency) => (
          <option key={currency} value={currency} />
        ))}
      </datalist>
    </>
  );
}
