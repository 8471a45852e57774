import {
  analyze,
  analyzeFully,
  type Batch,
  chartRtpPercent,
  simulateBatch,
} from '../game/analysis';
import { fixedKeyHashes } from './fixed-key-hashes';
import { rawChunk } from './samples';

/** What a worker thread can be asked to do. Each task takes and gives plain data. */
const tasks = {
  analyze,
  analyzeFully,
  chartRtpPercent: ({ rules, strategy }: Pick<Batch, 'rules' | 'strategy'>) =>
    chartRtpPercent(rules, strategy),
  rawChunk,
  simulate: (batch: Batch) => simulateBatch(fixedKeyHashes(batch.serverSeed), batch),
};

export = tasks;
