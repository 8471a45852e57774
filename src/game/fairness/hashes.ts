/** Passed in, so that the same code runs on Node's crypto and in a browser. */
export interface Hashes {
  /** Text is hashed as UTF-8. */
  sha256(data: Uint8Array | string): Uint8Array;
  hmacSha256(key: Uint8Array, text: string): Uint8Array;
}
