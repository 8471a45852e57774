import { type LogName, mismatchesIn, type SignedCheckpoint } from '../../evidence';
import type { Fields } from '../../game/engine';
import { UsageError } from '../../infra/common';
import type { Summary } from '../export-check';
import { Findings, inLog } from '../findings';
import { CHECKPOINT, PROOF } from '../input/export-reader';
import { naming } from '../input/files';
import type { KeptCheckpoint } from '../input/kept-checkpoint';
import { checkConsistency, checkSignature, provesGrowth, treeHeadOf } from '../log/tree-head';
import { printResult, type StartProgress } from '../output/print';
import { keysFrom, type TrustOptions, witnessesFrom } from '../trust';
import type { AuditContext } from './context';
import { auditNewEntries, type PassInputs } from './pass';
import { AuditedServer, PATHS } from './server';
import { freshState, keptOf, StateFolder } from './state';
import type { PricedRound } from './voids';

export interface AuditOptions extends TrustOptions {
  url: string;
  insecure?: boolean;
  state: string;
  key: string[];
  receipts?: string;
  accept?: string;
  json?: boolean;
}

/** What `ventuno audit` adds to the result of `verify`. */
export interface AuditSummary {
  /** The server's reports have been compared with the logs up to this time. */
  reportsCheckedTo: string | null;
  priced: PricedRound[];
  state: 'moved_on' | 'accepted' | 'unchanged';
}

export function runAudit(options: AuditOptions, startProgress: StartProgress): Promise<void> {
  const findings = new Findings();
  return printResult(findings, options.json, async () => {
    const apiKey = process.env.VENTUNO_KEY?.trim() ?? '';
    if (!/^[!-~]+$/.test(apiKey)) throw new UsageError('VENTUNO_KEY must be set to an auditor key');
    const server = new AuditedServer(options.url, apiKey);
    const keys = keysFrom(options.key);
    const inputs = { ...options, witnesses: witnessesFrom(options), startProgress };
    const folder = await StateFolder.open(options.state);
    return audit({ server, folder, keys, findings }, inputs).finally(() => folder.release());
  });
}

async function audit(
  context: AuditContext,
  inputs: PassInputs & { accept?: string },
): Promise<Summary> {
  const { folder, keys, findings } = context;
  const { accept } = inputs;
  const state = await folder.read(keys.map(({ text }) => text));
  const rounds = await checkLatestCheckpoint(context, 'rounds', keptOf(state, 'rounds'));
  const books = await checkLatestCheckpoint(context, 'books', keptOf(state, 'books'));
  const hasForked = findings.verdict === 'failed';
  if (findings.failed.has('signature') || (hasForked && !accept)) {
    const { size, rootHash, verifierKey } = rounds;
    return {
      ...findings.summarize([]),
      authenticated: !findings.failed.has('signature'),
      partial: false,
      filter: {},
      checkpoint: { origin: keys[0]?.origin ?? '', size, rootHash, verifierKey },
      rounds: 0,
      roundsWithoutClientSeed: 0,
      audit: { reportsCheckedTo: state.sums.closedBefore, priced: [], state: 'unchanged' },
    };
  }

  // An accepted fork is a new history, which is read from its beginning.
  if (hasForked) findings.acceptFork();
  const from = hasForked ? freshState(state.verifierKey) : state;
  const pass = await auditNewEntries(context, inputs, from, {
    rounds: rounds.size,
    books: books.size,
  });
  const { summary, audited, checkpoints } = pass;
  const hasFailed = summary.verdict === 'failed';
  if (hasFailed && !(accept && findings.isAsSigned))
    return { ...summary, audit: { ...audited, state: 'unchanged' } };

  // An incomplete run moves on too, or one unchecked thing would hold back every later audit.
  const accepted = {
    findings: { reason: accept, findings: findings.failures, keptBefore: state.notes },
  };
  const dated = { checkpoints, ...(hasFailed && { accepted }) };
  await naming(folder.path, async () => folder.write(await pass.finish(), dated));
  return { ...summary, audit: { ...audited, state: hasFailed ? 'accepted' : 'moved_on' } };
}

/** Checks that the key signed the log, and that the log extends the kept checkpoint, before anything is downloaded. */
async function checkLatestCheckpoint(
  { server, keys, findings }: AuditContext,
  log: LogName,
  since?: KeptCheckpoint,
): Promise<SignedCheckpoint> {
  const path = `${PATHS[log]}/checkpoint`;
  const answer = await server.json(path);
  if (mismatchesIn(answer, CHECKPOINT).length > 0)
    throw new UsageError(`${server.nameOf(path)}: the answer is not a checkpoint`);
  const checkpoint = answer as unknown as SignedCheckpoint;
  for (const found of checkSignature(log, checkpoint, keys)) findings.add(found, inLog(log));
  if (!since) return checkpoint;

  const sizes = { fromSize: since.size, toSize: checkpoint.size };
  const { proof }: Fields =
    since.size > checkpoint.size ? {} : await server.json(`${PATHS[log]}/consistency`, sizes);
  const head = treeHeadOf(checkpoint, keys);
  const isExtended = () =>
    provesGrowth(since, head, () => (PROOF.holds(proof) ? (proof as string[]) : []));
  for (const found of checkConsistency(log, head, { since, keys }, isExtended))
    findings.add({ ...found, message: found.message.replace('--since: ', '') }, inLog(log));
  return checkpoint;
}
