import type { Analysis } from '../analysis/analyze';
import type { Rules } from '../engine/rules';
import { withThreads } from './threads';

/** On a thread of its own, which ends with it. */
export const analyzeOffThread = (rules: Rules, signal?: AbortSignal): Promise<Analysis> =>
  withThreads(1, (run) => run('analyze', rules), signal);
