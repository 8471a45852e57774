import { browserHashes as hashes, nullOn, verifyInBrowser as verify } from '#client';
import {
  differenceBetween,
  digestOf,
  hashFromBase64,
  leafHashOf,
  parseVerifierKey,
  readSavedReceipt,
  type RoundRecord,
  snapshotOf,
  verifyInclusion,
  verifyNote,
} from '../../../evidence';
import type { Fields } from '../../../game/engine';
import { useTask } from '../../common/loading';
import { api, read } from '../access';
import { pluralize } from '../format';
import { Banner, type BannerProps, ErrorMessage, Panel, Progress } from '../parts';

const MAX_BYTES = 20_000_000;

/** The file may hold one reply, a JSON list of replies, or one reply on each line. */
function repliesIn(text: string): Fields[] {
  const parse = (json: string) => [JSON.parse(json) as Fields | Fields[]].flat();
  try {
    return parse(text);
  } catch {
    return text.split(/[\r\n]+/).flatMap((line, place) => {
      try {
        return line.trim() ? parse(line) : [];
      } catch {
        throw new Error(`This is no file of receipts: line ${place + 1} is not JSON.`);
      }
    });
  }
}

/** Returns the verifier key, and whether a checkpoint signed by it includes this record. */
async function checkInclusion(record: RoundRecord) {
  const params = { path: { roundId: record.id } };
  const sealed = await read(api.GET('/audit/rounds/{roundId}/proof', { params })).catch(
    nullOn('not_sealed'),
  );
  const checkpoint = sealed?.checkpoint ?? (await read(api.GET('/audit/checkpoint')));
  const key = parseVerifierKey(hashes, checkpoint.verifierKey);
  if (!key) throw new Error('The server gave no usable key.');
  if (!sealed) return { key, isInLog: null };
  const tree = verifyNote(verify, key, checkpoint.note);
  const proof = sealed.proof.flatMap((hash) => hashFromBase64(hash) ?? []);
  const leaf = { index: sealed.index, hash: leafHashOf(hashes, record) };
  return { key, isInLog: !!tree && verifyInclusion(hashes, leaf, tree, proof) };
}

async function checkReceipts(file: File, record: RoundRecord): Promise<BannerProps> {
  if (file.size > MAX_BYTES)
    throw new Error('The file is too large for a browser. Use ventuno verify --receipts.');
  const replies = repliesIn(await file.text()).filter(
    (reply: Fields | null) => reply?.id === record.id,
  );
  if (replies.length === 0)
    return { tone: 'neutral', title: 'The file has no receipt of this round' };
  const { key, isInLog } = await checkInclusion(record);
  const snapshots = replies.map((reply) => readSavedReceipt({ hashes, verify, key }, reply));
  const logged = snapshotOf(record, record.terms.mode, digestOf(hashes, record.rules));
  const [difference] = snapshots.flatMap((snapshot) =>
    typeof snapshot === 'string' ? [] : (differenceBetween(snapshot, logged) ?? []),
  );
  const fault = snapshots.find((snapshot) => typeof snapshot === 'string');
  if (difference) {
    const where =
      difference.in === 'events' ? `at event ${difference.seq}` : `in its ${difference.in}`;
    return {
      tone: 'failed',
      title: 'A receipt contradicts this record',
      children: `The operator signed another version of the round, which differs ${where}.`,
    };
  }
  if (fault)
    return {
      tone: 'warning',
      title: 'A receipt is not authentic, and proves nothing',
      children: `It was altered, or is of a key that has been replaced, which ventuno verify can check: ${fault}.`,
    };
  const receipts = pluralize(replies.length, 'receipt');
  if (isInLog === null)
    return {
      tone: 'neutral',
      title: `The record agrees with ${receipts}, but is not in the log yet`,
    };
  if (!isInLog)
    return {
      tone: 'failed',
      title: `The record agrees with ${receipts}, but is not the one in the log`,
    };
  return {
    tone: 'passed',
    title: `The log agrees with ${receipts}`,
    children:
      'This browser checked the signatures, and the record’s place under the signed checkpoint.',
  };
}

export function Receipts({ record }: { record: RoundRecord }) {
  const task = useTask<BannerProps>();
  const check = (file?: File) =>
    file ? task.start(() => checkReceipts(file, record)) : task.reset();
  return (
    <Panel title="A player’s receipts">
      <label class="field">
        <span>The file that the player saved. It stays in this browser.</span>
        <input type="file" onChange={({ currentTarget }) => check(currentTarget.files?.[0])} />
      </label>
      {task.isBusy ? <Progress of={task} /> : <ErrorMessage error={task.error} />}
      {task.data && <Banner {...task.data} />}
    </Panel>
  );
}
