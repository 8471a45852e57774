import { type Sample, type SimulationResult, summarizeSamples } from '../game/analysis';
import type { Rules } from '../game/engine';
import { nodeHashes } from '../infra/crypto';
import { withThreads } from './threads';

const BATCH_ROUNDS = 50_000;

export interface Simulation {
  rules: Rules;
  rounds: number;
  /** Any text. Its SHA-256 is the server seed of every round. */
  seed: string;
  threads: number;
}

/** The same rules, rounds and seed give the same result on any number of threads. */
export function simulate(
  { rules, rounds, seed, threads }: Simulation,
  onPlayed: (rounds: number) => void,
): Promise<SimulationResult> {
  const serverSeed = nodeHashes.sha256(Buffer.from(seed));
  const threadCount = Math.min(threads, Math.ceil(rounds / BATCH_ROUNDS));
  return withThreads(threadCount, async (pool) => {
    const analysis = await pool.run('analyze', rules);
    const game = { rules, strategy: analysis.strategy };
    const samples: Sample[] = [];
    let batches = 0;

    async function playBatches(): Promise<void> {
      while (batches * BATCH_ROUNDS < rounds) {
        const batch = batches++;
        const first = batch * BATCH_ROUNDS;
        const size = Math.min(BATCH_ROUNDS, rounds - first);
        samples[batch] = await pool.run('simulate', { ...game, serverSeed, first, rounds: size });
        onPlayed(size);
      }
    }

    const [chartRtp] = await Promise.all([
      pool.run('chartRtpPercent', game),
      ...Array.from({ length: threadCount }, playBatches),
    ]);
    return summarizeSamples(samples, analysis, chartRtp);
  });
}
