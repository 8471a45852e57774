import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';

/** Stored data depends on these names: they never change. */
type Purpose =
  | 'fingerprint'
  | 'seed'
  | 'wallet-secret'
  | 'wallet-call'
  | 'webhook-secret'
  | 'open-round'
  | 'place'
  | 'leaf'
  | 'book-entry'
  | 'witness'
  | 'checkpoint'
  | 'signing-root'
  | 'demo-key'
  | 'api-key'
  | 'session'
  | 'reference'
  | 'token'
  | 'round-link'
  | 'grant'
  | 'game'
  | 'analysis'
  | 'rollup'
  | 'table-version';

/** A key's purpose and whom it serves, usually an operator. */
export type KeyName = `${Purpose}/${string}`;

const ID_BYTES = 4;
const SALT_BYTES = 12;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** One secret, and the keys that HKDF-SHA256 derives from it. Each MAC and ciphertext begins with its `id`. */
export class Secret {
  /** In hex, and `id` is its beginning. */
  readonly fingerprint: string;
  readonly id: string;
  readonly #root: Buffer;
  readonly #keys = new Map<KeyName, Buffer>();

  /** `root` is what HKDF extracts from the text. */
  constructor(root: Buffer) {
    this.#root = root;
    this.fingerprint = this.bytes('fingerprint/installation').toString('hex');
    this.id = this.fingerprint.slice(0, 2 * ID_BYTES);
  }

  static fromText(text: string): Secret {
    return new Secret(createHmac('sha256', 'ventuno').update(text).digest());
  }

  bytes(name: KeyName): Buffer {
    const key =
      this.#keys.get(name) ?? createHmac('sha256', this.#root).update(`${name}\x01`).digest();
    this.#keys.set(name, key);
    return key;
  }

  /** HMAC-SHA256, in hex. */
  mac(name: KeyName, message: string): string {
    return this.id + createHmac('sha256', this.bytes(name)).update(message).digest('hex');
  }

  /**
   * AES-256-GCM, in hex. It opens only for the same `boundTo`, so it cannot be moved to another row.
   * A key may take 2^32 random nonces, and a casino draws more seeds, so each message has a key of its own.
   */
  encrypt(name: KeyName, boundTo: string, plain: Uint8Array): string {
    const random = randomBytes(SALT_BYTES + NONCE_BYTES);
    const cipher = createCipheriv(
      'aes-256-gcm',
      this.messageKey(name, random),
      random.subarray(SALT_BYTES),
    );
    cipher.setAAD(Buffer.from(boundTo));
    const parts = [random, cipher.update(plain), cipher.final(), cipher.getAuthTag()];
    return this.id + Buffer.concat(parts).toString('hex');
  }

  /** Null if it was altered, moved, or made with another secret. */
  decrypt(name: KeyName, boundTo: string, encrypted: string): Buffer | null {
    if (!encrypted.startsWith(this.id)) return null;
    const bytes = Buffer.from(encrypted, 'hex').subarray(ID_BYTES);
    return (
      open(this.messageKey(name, bytes), boundTo, bytes.subarray(SALT_BYTES)) ??
      // 1.0.0 had no salt.
      open(this.bytes(name), boundTo, bytes)
    );
  }

  /** Encrypts this secret under another, so that its signing keys outlive a rotation. */
  wrappedBy(other: Secret): string {
    return other.encrypt('signing-root/installation', '', this.#root);
  }

  unwrap(wrapped: string): Secret | null {
    const root = this.decrypt('signing-root/installation', '', wrapped);
    return root && new Secret(root);
  }

  private messageKey(name: KeyName, salted: Buffer): Buffer {
    return createHmac('sha256', this.bytes(name))
      .update(salted.toString('hex', 0, SALT_BYTES))
      .digest();
  }
}

function open(key: Buffer, boundTo: string, bytes: Buffer): Buffer | null {
  try {
    const cipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    });
    cipher.setAAD(Buffer.from(boundTo)).setAuthTag(bytes.subarray(-TAG_BYTES));
    const plain = cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
    cipher.final();
    return plain;
  } catch {
    return null;
  }
}
