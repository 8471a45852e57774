import { browserHashes as hashes, nullOn, verifyInBrowser as verify } from '#client';
import {
  BadFile,
  describeClaim,
  differenceBetween,
  digestOf,
  hashFromBase64,
  leafHashOf,
  mergeClaim,
  parseVerifierKey,
  readClaim,
  readReplies,
  readSavedReceipt,
  type RoundRecord,
  snapshotOf,
  verifyInclusion,
  verifyNote,
} from '../../../evidence';
import type { Fields } from '../../../game/engine';
import { useTask } from '../../common/loading';
import { moneyIn } from '../../text/money';
import { api, read } from '../access';
import { decimalsOf } from '../amounts';
import { pluralize } from '../format';
import { Banner, type BannerProps, ErrorMessage, Panel, Progress } from '../parts';

/** Like `ventuno verify`, this unpacks a file whose name ends in .gz, and obeys a byte-order mark. */
async function* readText(file: File): AsyncGenerator<string> {
  const { getEncoding } = await import('encoding-sniffer/sniffer');
  const isPacked = /\.gz$/i.test(file.name);
  const bytes = isPacked
    ? file.stream().pipeThrough(new DecompressionStream('gzip'))
    : file.stream();
  const reader = bytes.getReader();
  const readChunk = () =>
    reader
      .read()
      .catch(() => Promise.reject(new BadFile('its data is damaged, or cannot be opened')));
  let decoder: TextDecoder | undefined;
  for (let chunk = await readChunk(); !chunk.done; chunk = await readChunk()) {
    decoder ??= new TextDecoder(getEncoding(chunk.value, { transportLayerEncodingLabel: 'utf-8' }));
    yield decoder.decode(chunk.value, { stream: true });
  }
}

async function readRepliesOfRound(file: File, roundId: string): Promise<Fields[]> {
  const replies: Fields[] = [];
  for await (const { fields } of readReplies(readText(file)))
    if (fields.id === roundId) replies.push(fields);
  return replies;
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
  const replies = await readRepliesOfRound(file, record.id);
  if (replies.length === 0)
    return { tone: 'neutral', title: 'The file has no receipt of this round' };
  const { key, isInLog } = await checkInclusion(record);
  const snapshots = replies.map((reply) => readSavedReceipt({ hashes, verify, key }, reply));
  const logged = snapshotOf(record, record.terms.mode, digestOf(hashes, record.rules));
  const [difference] = snapshots.flatMap((snapshot) =>
    typeof snapshot === 'string' ? [] : (differenceBetween(snapshot, logged) ?? []),
  );
  if (difference) {
    const where =
      difference.in === 'events' ? `at event ${difference.seq}` : `in its ${difference.in}`;
    return {
      tone: 'failed',
      title: 'A receipt contradicts this record',
      children: `The operator signed another version of the round, which differs ${where}.`,
    };
  }
  const results = snapshots.map((each) =>
    typeof each === 'string' ? each : readClaim(each, record),
  );
  const fault = results.find((result) => typeof result === 'string');
  if (fault)
    return {
      tone: 'warning',
      title: 'A receipt is not authentic, and proves nothing',
      children: `It was altered, or is of a key that has been replaced, which ventuno verify can check: ${fault}.`,
    };
  const receipts = pluralize(replies.length, 'receipt');
  const claims = results.filter((result) => typeof result !== 'string').reduce(mergeClaim, []);
  const money = moneyIn('en', record.currency, await decimalsOf(record.currency));
  const described = claims.map((claim) => describeClaim(claim, (amount) => money.full(amount)));
  const vouched = `The file vouches for ${described.join(', and for ')}.`;
  if (isInLog === null)
    return {
      tone: 'neutral',
      title: `The record agrees with ${receipts}, but is not in the log yet`,
      children: vouched,
    };
  if (!isInLog)
    return {
      tone: 'failed',
      title: `The record agrees with ${receipts}, but is not the one in the log`,
    };
  return {
    tone: claims.some(({ playerId }) => playerId !== null) ? 'passed' : 'warning',
    title: `The log agrees with ${receipts}`,
    children: `${vouched} This browser checked the signatures, and the record’s place under the signed checkpoint.`,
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
      {task.error instanceof BadFile ? (
        <p class="refusal" role="alert">
          This is no file of receipts: {task.error.message}.
        </p>
      ) : task.isBusy ? (
        <Progress of={task} />
      ) : (
        <ErrorMessage error={task.error} />
      )}
      {task.data && <Banner {...task.data} />}
    </Panel>
  );
}
