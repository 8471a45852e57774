import type { Analysis } from '../game/analysis';
import type { Rules } from '../game/engine';
import { withThreads } from './threads';

/** On a thread of its own, which ends with it. */
export const analyzeOffThread = (rules: Rules, signal?: AbortSignal): Promise<Analysis> =>
  withThreads(1, (run) => run('analyze', rules), signal);
