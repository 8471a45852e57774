import type { Evidence } from '#client';
import { NDJSON } from '../../../evidence';
import { useTask } from '../../common/loading';
import { saveFile } from '../../common/save';
import { describeError } from '../sentences';
import { client } from '../state/server';
import { words } from '../state/session';

export const saveLines = (file: string, lines: string): void =>
  saveFile(file, new Blob([lines], { type: NDJSON }));

/** Each file has its own button, because a browser may block a second download from one press. */
export function RoundEvidence({ roundId }: { roundId: string }) {
  const text = words.value.fairness;
  const { data, error, isBusy, start } = useTask<Evidence>();
  const [roundFile, receiptsFile] = [`${roundId}.ndjson`, `${roundId}-receipts.ndjson`];
  async function saveRound() {
    const evidence = await client.value.getEvidence(roundId);
    saveLines(roundFile, evidence.round);
    return evidence;
  }
  return (
    <>
      <button
        type="button"
        class="button"
        aria-disabled={isBusy}
        onClick={() => isBusy || start(saveRound)}
      >
        {text.saveRound}
      </button>
      {error !== undefined && (
        <p class="bad" role="alert">
          {describeError(error)}
        </p>
      )}
      {data?.receipts && (
        <button type="button" class="button" onClick={() => saveLines(receiptsFile, data.receipts)}>
          {text.saveRoundReceipts}
        </button>
      )}
      {data && (
        <p role="status">
          {text.verifyOffline}{' '}
          <code>
            ventuno verify {roundFile} {data.receipts && `--receipts ${receiptsFile} `}--key{' '}
            {data.verifierKey}
          </code>
        </p>
      )}
    </>
  );
}
