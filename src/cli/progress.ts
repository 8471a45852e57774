import { SingleBar } from 'cli-progress';

export interface Progress {
  /** Counts `amount` more units as done. */
  advance: (amount?: number) => void;
  /** Removes the bar. Call it before printing a result or an error. */
  stop: () => void;
}

/** A bar on standard error, drawn only on a terminal, so that pipes and logs stay clean. */
export function startProgress(total: number, unit: string): Progress {
  const bar = new SingleBar({
    format: `{bar} {percentage}% | {value}/{total} ${unit} | {eta_formatted} left`,
    stream: process.stderr,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    clearOnComplete: true,
    // Cuts long lines, where the default would leave wrapping off after a Ctrl-C.
    linewrap: true,
  });
  bar.start(total, 0);
  return { advance: (amount = 1) => bar.increment(amount), stop: () => bar.stop() };
}
