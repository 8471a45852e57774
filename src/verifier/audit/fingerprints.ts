import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import type { RoundRecord } from '../../evidence';
import { type Chunks, UsageError } from '../../infra/common';
import { FINGERPRINT_BYTES, fingerprintOf, FingerprintSet } from '../fingerprint-set';
import { naming } from '../input/files';

const BLOCK_BYTES = FINGERPRINT_BYTES * 65_536;

/** Keeps a fingerprint of every round's id and seed in a file, so that a later run notices a seed that is dealt again. */
export class Fingerprints {
  private readonly fresh = new FingerprintSet();
  private readonly blocks: Buffer[] = [];
  private length = 0;

  /** Only the file's first `kept` bytes count: a run that failed may have left more. */
  constructor(
    private readonly file: string,
    private readonly kept: number,
  ) {}

  add({ id, serverSeed }: RoundRecord): void {
    for (const fingerprint of [id, serverSeed].map((text) => fingerprintOf(text.toLowerCase()))) {
      if (this.length % BLOCK_BYTES === 0) this.blocks.push(Buffer.alloc(BLOCK_BYTES));
      this.length += fingerprint.copy(this.blocks.at(-1) as Buffer, this.length % BLOCK_BYTES);
      this.fresh.addFingerprint(fingerprint, 0);
    }
  }

  /** Finds the earlier rounds that have an id or a seed from this run. `index` counts from 0. */
  findRepeats(): Promise<{ index: number; field: 'id' | 'serverSeed' }[]> {
    return naming(this.file, async () => {
      if (this.kept === 0) return [];
      if ((await stat(this.file)).size < this.kept) throw new UsageError('it has been cut short');
      if (this.length === 0) return [];
      const found: number[] = [];
      let count = 0;
      const options = { end: this.kept - 1, highWaterMark: BLOCK_BYTES };
      for await (const block of createReadStream(this.file, options) as Chunks) {
        for (let at = 0; at + FINGERPRINT_BYTES <= block.length; at += FINGERPRINT_BYTES, count++)
          if (this.fresh.hasFingerprint(block, at)) found.push(count);
      }
      return found.map((place) => ({ index: place >>> 1, field: place % 2 ? 'serverSeed' : 'id' }));
    });
  }

  /** Appends this run's fingerprints, and returns the number of bytes that count from now on. */
  async save(): Promise<number> {
    const file = await open(this.file, 'a');
    try {
      await file.truncate(this.kept);
      await file.writeFile(Buffer.concat(this.blocks, this.length));
      await file.sync();
    } finally {
      await file.close();
    }
    return this.kept + this.length;
  }
}
