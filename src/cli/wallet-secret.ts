import { Option } from 'commander';
import { UsageError } from '../infra/common';
import { isSecret, SECRET_FORM } from '../infra/http';

export const SECRET_VARIABLE = 'VENTUNO_WALLET_SECRET';

export const secretFromEnvOption = (): Option =>
  new Option('--secret-from-env', `sign with ${SECRET_VARIABLE}, which the wallet knows already`);

/** This is not an option's parser, because commander would print a mistyped secret in its error message. */
export function givenSecret(option?: string): string {
  const secret = (option ?? process.env[SECRET_VARIABLE] ?? '').trim();
  if (isSecret(secret)) return secret;
  const source = option === undefined ? SECRET_VARIABLE : '--secret';
  throw new UsageError(`${source} must be the wallet's signing secret: ${SECRET_FORM}.`);
}
