import { analyze, chartRtpPercent } from '../analysis/analyze';
import { type Batch, simulateBatch } from '../analysis/simulation';
import { nodeHashes } from '../platform/node-hashes';

/** What a worker thread can be asked to do. Each task takes and gives plain data. */
const tasks = {
  analyze,
  chartRtpPercent: ({ rules, strategy }: Pick<Batch, 'rules' | 'strategy'>) =>
    chartRtpPercent(rules, strategy),
  simulate: (batch: Batch) => simulateBatch(nodeHashes, batch),
};

export = tasks;
