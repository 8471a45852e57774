import type { Analysis } from '../analysis/analyze';
import type { Rules } from '../engine/rules';
import { withThreads } from './threads';

let lastInLine: Promise<unknown> = Promise.resolve();

/** Analyses run one at a time, so that play keeps the other cores, each on a thread that then ends. */
export function analyzeOffThread(rules: Rules): Promise<Analysis> {
  const analysis = lastInLine.then(() => withThreads(1, (run) => run('analyze', rules)));
  const forget = () => undefined;
  lastInLine = analysis.then(forget, forget);
  return analysis;
}
