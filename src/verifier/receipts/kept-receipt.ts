import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Where } from '../findings';
import type { TrustedKey } from '../trust';

/** An authentic receipt that waits for its round or transfer. A file may have 100,000, so it is kept compressed. */
export class KeptReceipt<Signed> {
  private readonly packed: Uint8Array;

  constructor(
    signed: Signed,
    readonly where: Where,
    readonly key: TrustedKey,
  ) {
    // It is copied, because zlib's own buffer holds on to 16 KiB.
    this.packed = new Uint8Array(deflateRawSync(JSON.stringify(signed)));
  }

  get signed(): Signed {
    return JSON.parse(inflateRawSync(this.packed).toString()) as Signed;
  }
}
