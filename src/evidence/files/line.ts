export const MAX_LINE_BYTES = 1024 * 1024;

export interface Line {
  /** It starts at 1 and counts blank lines, as an editor does. */
  number: number;
  text: string;
  /** The leaf hash, if a thread has found that the line is strict JSON and that its round replays. */
  replayedLeaf?: Uint8Array;
}

/** A fault in a file that keeps it from being read. The caller adds the file's name. */
export class BadFile extends Error {}

export class BadLine extends BadFile {
  constructor(number: number, cause: string) {
    super(`line ${number}: ${cause}`);
  }
}
