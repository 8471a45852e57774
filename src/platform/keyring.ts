import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createSecretKey,
  hkdfSync,
  type KeyObject,
  randomBytes,
} from 'node:crypto';

/** Stored data depends on these names: they never change. */
type Purpose =
  'fingerprint' | 'seed' | 'wallet-secret' | 'open-round' | 'leaf' | 'checkpoint' | 'demo-key';

/** A key's purpose and whom it serves, usually an operator. */
export type KeyName = `${Purpose}/${string}`;

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Every key of the server, derived from the one secret that is not in the database. */
export class Keyring {
  readonly #secret: string;
  readonly #keys = new Map<KeyName, KeyObject>();

  constructor(secret: string) {
    this.#secret = secret;
  }

  bytes(name: KeyName): Buffer {
    return Buffer.from(hkdfSync('sha256', this.#secret, 'ventuno', name, 32));
  }

  mac(name: KeyName, message: string): string {
    return createHmac('sha256', this.key(name)).update(message).digest('hex');
  }

  /** AES-256-GCM, in hex. It opens only for the same `boundTo`, so it cannot be moved to another row. */
  encrypt(name: KeyName, boundTo: string, plain: Uint8Array): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.key(name), nonce);
    cipher.setAAD(Buffer.from(boundTo));
    const parts = [nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()];
    return Buffer.concat(parts).toString('hex');
  }

  decrypt(name: KeyName, boundTo: string, encrypted: string): Buffer {
    const bytes = Buffer.from(encrypted, 'hex');
    const cipher = createDecipheriv('aes-256-gcm', this.key(name), bytes.subarray(0, NONCE_BYTES));
    cipher.setAAD(Buffer.from(boundTo)).setAuthTag(bytes.subarray(-TAG_BYTES));
    const plain = cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
    cipher.final();
    return plain;
  }

  private key(name: KeyName): KeyObject {
    const key = this.#keys.get(name) ?? createSecretKey(this.bytes(name));
    this.#keys.set(name, key);
    return key;
  }
}
