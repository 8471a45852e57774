import type { RenderableProps } from 'preact';
import type { FreeChips } from '../api/types';
import { Chip, colourOfChip, FREE_CHIP_COLOUR } from '../table/chips';
import { countChipsOf } from './model/free-chips';
import { formatTime } from './sentences';
import {
  chips,
  type Choice,
  chooseChip,
  chosenChip,
  freeChips,
  keyOfChoice,
  pending,
  REMOVE,
} from './state/bets';
import { locale, money, serverTime, words } from './state/session';

const DAY_MS = 86_400_000;

/** Gives the time of day for today, and the year only for a distant date. */
function formatExpiry(expiresAt: string): string {
  const [time, now] = [new Date(expiresAt), serverTime()];
  if (time.toDateString() === new Date(now).toDateString())
    return time.toLocaleString(locale.value, { timeStyle: 'short' });
  const year = time.getTime() - now > 300 * DAY_MS ? 'numeric' : undefined;
  return time.toLocaleString(locale.value, { day: 'numeric', month: 'short', year });
}

const ChipOption = ({
  choice,
  name,
  children,
}: RenderableProps<{ choice: Choice; name: string }>) => (
  <label title={name} class={typeof choice === 'object' ? 'free' : undefined}>
    <input
      type="radio"
      name="chip"
      aria-label={name}
      checked={keyOfChoice(chosenChip.value) === keyOfChoice(choice)}
      onChange={() => chooseChip(choice)}
    />
    {children}
  </label>
);

function FreeChipOption({ grant }: { grant: FreeChips }) {
  const { grantId, amount, remaining, expiresAt } = grant;
  const text = words.value.freeChips;
  const left = text.left({ count: Math.max(0, remaining - countChipsOf(grantId, pending.value)) });
  const name = `${text.name} ${money.value.short(amount)}, ${left}, ${text.expires({ time: formatTime(expiresAt) })}`;
  return (
    <ChipOption choice={grant} name={name}>
      <Chip colour={FREE_CHIP_COLOUR} label={money.value.compact(amount)} caption={text.caption} />
      <span aria-hidden="true">
        <b>{left}</b>
        {text.expires({ time: formatExpiry(expiresAt) })}
      </span>
    </ChipOption>
  );
}

export const ChipRack = () => (
  <div class="chip-rack" role="radiogroup" aria-label={words.value.chips}>
    {freeChips.value.map((grant) => (
      <FreeChipOption key={grant.grantId} grant={grant} />
    ))}
    {chips.value.map((value, place) => (
      <ChipOption key={value} choice={value} name={money.value.short(value)}>
        <Chip colour={colourOfChip(place)} label={money.value.compact(value)} />
      </ChipOption>
    ))}
    <ChipOption choice={REMOVE} name={words.value.removeChip}>
      <Chip colour="#6b7470" label="✕" />
    </ChipOption>
  </div>
);
