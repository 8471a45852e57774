import { InvalidArgumentError } from 'commander';

/** Parses a flag's value: digits, with underscores between them if that reads better, or `5e7`. */
export const wholeNumber =
  (min: number, max: number) =>
  (text: string): number => {
    const value = /^\d+(_\d+)*(e\d+)?$/.test(text) ? Number(text.replaceAll('_', '')) : NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
