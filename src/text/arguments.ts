import {
  isLiteralElement,
  isNumberElement,
  isPluralElement,
  isPoundElement,
  isSelectElement,
  type MessageFormatElement,
  parse,
} from '@formatjs/icu-messageformat-parser';

/** With `ignoreTag`, markup in a sentence is plain text. */
export const parseSentence = (sentence: string): MessageFormatElement[] =>
  parse(sentence, { ignoreTag: true });

export const branchesOf = (element: MessageFormatElement): MessageFormatElement[][] =>
  isPluralElement(element) || isSelectElement(element)
    ? Object.values(element.options).map(({ value }) => value)
    : [];

export const flatten = (elements: MessageFormatElement[]): MessageFormatElement[] =>
  elements.flatMap((element) => [element, ...branchesOf(element).flatMap(flatten)]);

/** An argument is a number if the sentence counts with it, or formats it as a number. */
export function argumentsOf(sentence: string): Map<string, 'number' | 'string'> {
  const found = new Map<string, 'number' | 'string'>();
  for (const element of flatten(parseSentence(sentence))) {
    if (isLiteralElement(element) || isPoundElement(element)) continue;
    if (isPluralElement(element) || isNumberElement(element)) found.set(element.value, 'number');
    else if (!found.has(element.value)) found.set(element.value, 'string');
  }
  return found;
}
