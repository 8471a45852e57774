import { WITNESS_KEY_FORM } from '../evidence';
import { In, Insecure, isSecret, optional, Out, SECRET_FORM } from '../infra/http';
import { baseAddress, currency, flag, type Kind, line, list, text } from '../infra/validation';
import { OptionalReason } from '../operators';
import { normalizeWitnessKey } from '../witnesses';

const walletUrl = baseAddress('https://wallet.casino.example/ventuno');
const witnessUrl = baseAddress('https://witness.example');

const secret: Kind = {
  ...text('whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw'),
  expected: SECRET_FORM,
  holds: (value) => typeof value === 'string' && isSecret(value),
};

const witnessKey: Kind = {
  ...text('witness.example/w1+ed512ffa+BKn+q7AbrOPrzddALmMsB+OQxGo9sqzCNB8kcj6LDJj/'),
  expected: WITNESS_KEY_FORM,
  holds: (value) => keyText.holds(value) && normalizeWitnessKey(value as string) !== null,
  normalize: normalizeWitnessKey,
};

const keyText = line(1024, '');

export class NewWalletConnection extends OptionalReason {
  @In(walletUrl, 'The wallet’s base URL. Its host must be in the server’s `VENTUNO_ALLOWED_HOSTS`.')
  url!: string;
  @In(
    secret,
    'A signing secret that the wallet knows already. By default the server makes a new secret.',
    optional,
  )
  secret?: string;
  @In(flag, 'The same wallet has a new URL, so send its undelivered calls there.', optional)
  moved?: boolean;
  @Insecure() insecure?: boolean;
}

export class WalletConnection {
  @Out(walletUrl, 'The wallet’s base URL.') url!: string;
}

export class ConnectedWallet extends WalletConnection {
  @Out(secret, 'The secret that signs each call from now on. It is shown only once.')
  secret!: string;
  @Out(
    list(currency),
    'The currencies in which players have built-in balances. That money cannot be played or withdrawn until the wallet is disconnected.',
  )
  hiddenCurrencies!: string[];
}

export class NewWitness extends OptionalReason {
  @In(
    witnessUrl,
    'The witness’s URL, without `/add-checkpoint`. Its host must be in the server’s `VENTUNO_ALLOWED_HOSTS`.',
  )
  url!: string;
  @In(witnessKey, 'The witness’s verifier key.') key!: string;
  @Insecure() insecure?: boolean;
}

export class AddedWitness {
  @Out(
    list(text('ventuno/acme')),
    'The origins of the operator’s two logs, which the witness must know.',
  )
  origins!: string[];
  @Out(text('ventuno/acme+1a2b3c4d+AXb…'), 'The key that signs both logs.') verifierKey!: string;
}
