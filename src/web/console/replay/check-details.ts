import type { Schemas } from '../../api/types';
import { describeEvent, nameOfCard } from '../../text/describe';
import { en } from '../../text/words';
import { moneyOf } from '../amounts';
import { capitalised, splitWords } from '../format';

const IS_MONEY = /(amount|staked|paid|inPlay|house|cashier|balanceAfter|inPlayAfter)$/;

/** Rewrites the field names and minor units in a check's detail as words and money. */
export function describeDetail(
  detail: string,
  { currency, events, players }: Schemas['RoundRecord'],
): string {
  const money = moneyOf(currency);
  const valueOf = (field: string, text: string) => {
    if (IS_MONEY.test(field) && /^-?\d+$/.test(text)) return money.full(Number(text));
    return field.endsWith('.card') && /^"..?"$/.test(text)
      ? `the ${nameOfCard(en, text.slice(1, -1))}`
      : text;
  };
  const nameOf = (field: string) => {
    const [, list, index, name = ''] = /^(events|players)\[(\d+)\]\.?(.*)$/.exec(field) ?? [];
    const [event, player] = [events[Number(index)], players[Number(index)]];
    if (list === 'events' && event)
      return `in event ${index} (${describeEvent(en, money, event)}), the ${splitWords(name || 'event')}`;
    if (list === 'players' && player) return `for ${player.playerId}, the ${splitWords(name)}`;
    return splitWords(
      field
        .replace(/^rounds\./, 'the round’s total ')
        .replace(/^(\w+) entry \S+ /, 'in the ledger’s $1, the '),
    );
  };
  return detail.replace(
    /((?:\w+ entry \S+ )?[\w.[\]]+): expected ([^;]*?), stored ([^;]*)/g,
    (_, field: string, expected: string, stored: string) =>
      `${capitalised(nameOf(field))} should be ${valueOf(field, expected)}, but is ${valueOf(field, stored)}`,
  );
}
