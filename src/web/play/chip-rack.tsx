import { Chip, colourOfChip } from '../table/chips';
import { chips, chooseChip, chosenChip, REMOVE } from './state/bets';
import { money, words } from './state/session';

export function ChipRack() {
  const choices = [
    ...chips.value.map((value, place) => ({
      value,
      name: money.value.short(value),
      colour: colourOfChip(place),
      label: money.value.compact(value),
    })),
    { value: REMOVE, name: words.value.removeChip, colour: '#6b7470', label: '✕' } as const,
  ];
  return (
    <div class="chip-rack" role="radiogroup" aria-label={words.value.chips}>
      {choices.map(({ value, name, colour, label }) => (
        <label key={value} title={name}>
          <input
            type="radio"
            name="chip"
            aria-label={name}
            checked={chosenChip.value === value}
            onChange={() => chooseChip(value)}
          />
          <Chip colour={colour} label={label} />
        </label>
      ))}
    </div>
  );
}
