import { BadLine, checkRecord, type ExportLine, leafHashOf, parseObject } from '../../evidence';
import { nodeHashes } from '../../infra/crypto';

/** Gives the leaf hash in base64, or null unless the line is strict JSON and its round replays. */
function replayLine(text: string): string | null {
  try {
    const { record } = parseObject({ number: 0, text }) as unknown as ExportLine;
    if (!checkRecord(nodeHashes, record).verified) return null;
    return Buffer.from(leafHashOf(nodeHashes, record)).toString('base64');
  } catch (error) {
    if (error instanceof BadLine) return null;
    throw error;
  }
}

const tasks = { replayLines: (texts: string[]) => texts.map(replayLine) };

export = tasks;
