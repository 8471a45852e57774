import {
  isDateElement,
  isLiteralElement,
  isNumberElement,
  isPluralElement,
  isPoundElement,
  isTimeElement,
  type MessageFormatElement,
} from '@formatjs/icu-messageformat-parser';
import { shortened } from '../game/engine';
import { argumentsOf, branchesOf, flatten, parseSentence } from './arguments';
import { ENGLISH } from './english';

const MAX_SENTENCE_LENGTH = 2000;
const MAX_NESTING = 3;

const PLURAL_FORM = /^(zero|one|two|few|many|other|=\d+)$/;

const BLANK = /^[\s\p{Cf}]*$/u;

/** Whether some choice of branches gives no text. */
const mayBeBlank = (elements: MessageFormatElement[]): boolean =>
  elements.every((element) =>
    isLiteralElement(element) ? BLANK.test(element.value) : branchesOf(element).some(mayBeBlank),
  );

const depthOf = (elements: MessageFormatElement[]): number =>
  Math.max(0, ...elements.flatMap(branchesOf).map((branch) => 1 + depthOf(branch)));

function describeSyntaxError(error: unknown): string {
  const { message, location } = error as Error & { location?: { start: { offset: number } } };
  const place = location ? ` at character ${location.start.offset + 1}` : '';
  return `is not valid ICU MessageFormat: ${message.toLowerCase().replaceAll('_', ' ')}${place}`;
}

function faultOfElement(element: MessageFormatElement, known: Map<string, string>): string | null {
  if (isPoundElement(element)) return null;
  const names = [...known.keys()].map((name) => `{${name}}`);
  if (isLiteralElement(element)) {
    // In ICU MessageFormat, the apostrophe of `l'{amount}` turns the argument into text.
    const quoted = [...known.keys()].find((name) => element.value.includes(`{${name}`));
    return quoted ? `has an apostrophe that hides {${quoted}}. Write ’ or '' for it` : null;
  }
  const name = `{${shortened(element.value)}}`;
  const type = known.get(element.value);
  if (!type)
    return `uses ${name}, but the English sentence has ${names.join(', ') || 'no argument'}`;
  if (isDateElement(element) || isTimeElement(element))
    return `formats ${name} as a date or time. Write only ${name}`;
  if ((isNumberElement(element) || isPluralElement(element)) && type !== 'number')
    return `uses ${name} as a number, but that argument is text. Write only ${name}`;
  if (isNumberElement(element) && element.style && element.style !== 'integer')
    return `gives ${name} a number style, which is not supported`;
  const form =
    isPluralElement(element) && Object.keys(element.options).find((key) => !PLURAL_FORM.test(key));
  return form
    ? `has the plural form "${shortened(form)}". The forms are zero, one, two, few, many, other and =N`
    : null;
}

/** Says what is wrong with an operator's sentence, in words that follow its key. Null if nothing is. */
export function faultOfSentence(key: string, sentence: unknown): string | null {
  if (!Object.hasOwn(ENGLISH, key)) return 'is not a known key';
  if (typeof sentence !== 'string') return 'must be text';
  if (sentence.length > MAX_SENTENCE_LENGTH)
    return `must be at most ${MAX_SENTENCE_LENGTH} characters`;
  if (!sentence.isWellFormed() || /[^\P{Cc}\t\r\n]/u.test(sentence))
    return 'must be valid Unicode, with no control characters';
  let elements;
  try {
    elements = parseSentence(sentence);
  } catch (error) {
    return describeSyntaxError(error);
  }
  if (depthOf(elements) > MAX_NESTING)
    return `nests plural and select more than ${MAX_NESTING} deep`;
  if (mayBeBlank(elements)) return 'is blank. To use its fallback, leave the key out';
  const known = argumentsOf(ENGLISH[key] as string);
  return (
    flatten(elements)
      .map((element) => faultOfElement(element, known))
      .find(Boolean) ?? null
  );
}

/** The forms that the language uses for counts up to 100, and that a valid sentence lacks. ICU then uses `other`. */
export function missingPluralForms(locale: string, sentence: string): string[] {
  const missing = flatten(parseSentence(sentence))
    .filter(isPluralElement)
    .flatMap(({ options, pluralType, offset }) => {
      const rules = new Intl.PluralRules(locale, { type: pluralType });
      return Array.from({ length: 100 }, (_, index) => index + 1)
        .filter((count) => !(`=${count}` in options))
        .map((count) => rules.select(count - offset))
        .filter((form) => !(form in options));
    });
  return [...new Set(missing)];
}
