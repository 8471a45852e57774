import type { Analysis, FullAnalysis } from '../game/analysis';
import type { Rules } from '../game/engine';
import { withThreads } from './threads';

/** Runs the analysis on a new thread, because it would block a server for seconds. */
export const analyzeOffThread = (rules: Rules, signal?: AbortSignal): Promise<Analysis> =>
  withThreads(1, (threads) => threads.run('analyze', rules, signal));

export const analyzeFullyOffThread = (rules: Rules, signal?: AbortSignal): Promise<FullAnalysis> =>
  withThreads(1, (threads) => threads.run('analyzeFully', rules, signal));
