import { open } from 'node:fs/promises';
import type { RoundRecord } from '../../evidence';
import { UsageError } from '../../infra/common';
import { FINGERPRINT_BYTES, fingerprintOf, FingerprintSet } from '../fingerprint-set';

const BLOCK_BYTES = FINGERPRINT_BYTES * 65_536;

/** Fingerprints of every round's id and seed, in a file that each run adds to, so that no seed is dealt twice unseen. */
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
    for (const print of [id, serverSeed].map((text) => fingerprintOf(text.toLowerCase()))) {
      if (this.length % BLOCK_BYTES === 0) this.blocks.push(Buffer.alloc(BLOCK_BYTES));
      this.length += print.copy(this.blocks.at(-1) as Buffer, this.length % BLOCK_BYTES);
      this.fresh.addFingerprint(print, 0);
    }
  }

  /** Which earlier rounds have an id or seed of this run's, counting from 0. */
  async findRepeats(): Promise<{ index: number; field: 'id' | 'serverSeed' }[]> {
    const found: number[] = [];
    const block = Buffer.alloc(BLOCK_BYTES);
    const file = await open(this.file, 'a+');
    try {
      if ((await file.stat()).size < this.kept) throw new UsageError('it has been cut short');
      for (let start = 0; this.length > 0 && start < this.kept; start += BLOCK_BYTES) {
        const { bytesRead } = await file.read(
          block,
          0,
          Math.min(BLOCK_BYTES, this.kept - start),
          start,
        );
        for (let at = 0; at < bytesRead; at += FINGERPRINT_BYTES)
          if (this.fresh.hasFingerprint(block, at)) found.push((start + at) / FINGERPRINT_BYTES);
      }
    } finally {
      await file.close();
    }
    return found.map((place) => ({ index: place >>> 1, field: place % 2 ? 'serverSeed' : 'id' }));
  }

  /** Gives how many bytes count from now on. */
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
