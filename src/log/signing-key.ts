import sodium from 'sodium-native';
import type { SigningKey } from '../evidence';

/** Every command signs a receipt, so this uses libsodium, which takes less than half of OpenSSL's time. */
export function createSigningKey(seed: Uint8Array): SigningKey {
  if (seed.length !== sodium.crypto_sign_SEEDBYTES)
    throw new RangeError(`an Ed25519 seed has ${sodium.crypto_sign_SEEDBYTES} bytes`);
  const publicKey = Buffer.alloc(sodium.crypto_sign_PUBLICKEYBYTES);
  const secretKey = Buffer.alloc(sodium.crypto_sign_SECRETKEYBYTES);
  sodium.crypto_sign_seed_keypair(publicKey, secretKey, Buffer.from(seed));
  return {
    publicKey,
    sign(message) {
      const signature = Buffer.allocUnsafe(sodium.crypto_sign_BYTES);
      sodium.crypto_sign_detached(signature, Buffer.from(message), secretKey);
      return signature;
    },
  };
}
