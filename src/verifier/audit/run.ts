import {
  type ExportHeader,
  LOG_NAMES,
  type LogName,
  mismatchesIn,
  type SignedCheckpoint,
} from '../../evidence';
import { UsageError } from '../../infra/common';
import type { Summary } from '../export-check';
import { type Finding, Remarks } from '../findings';
import { CHECKPOINT, PROOF } from '../input/export-reader';
import { naming } from '../input/files';
import type { KeptCheckpoint } from '../input/kept-checkpoint';
import { CheckpointCheck } from '../log/log-reader';
import { conclude, print, reportingTo, type StartProgress } from '../output/print';
import { JsonReport, TextReport } from '../output/text';
import { keysFrom, type TrustOptions, witnessesFrom } from '../trust';
import { type AuditContext, auditNewEntries } from './pass';
import { AuditedServer, PATHS } from './server';
import { freshState, keptOf, type State, StateFolder } from './state';

export interface AuditOptions extends TrustOptions {
  url: string;
  insecure?: boolean;
  state: string;
  key: string[];
  receipts?: string;
  accept?: string;
  json?: boolean;
}

export function runAudit(options: AuditOptions, startProgress: StartProgress): Promise<void> {
  const report = options.json ? new JsonReport() : new TextReport();
  return reportingTo(report, async () => {
    const apiKey = process.env.VENTUNO_KEY?.trim() ?? '';
    if (!/^[!-~]+$/.test(apiKey)) throw new UsageError('VENTUNO_KEY must be set to an auditor key');
    const given = {
      server: new AuditedServer(options.url, apiKey),
      keys: keysFrom(options.key),
      witnesses: witnessesFrom(options),
      receipts: options.receipts,
      startProgress,
    };
    const folder = await StateFolder.open(options.state);
    const { findings, summary } = await audit({ ...given, folder }, options).finally(
      folder.release,
    );
    for (const finding of findings) await print(report.finding(finding));
    await conclude(report, summary);
  });
}

async function audit(
  context: AuditContext,
  { accept }: AuditOptions,
): Promise<{ findings: Finding[]; summary: Summary }> {
  const { folder, keys } = context;
  const state = await folder.read(keys.map(({ text }) => text));
  const heads = await checkHeads(context, state);
  const isStranger = heads.findings.some(({ check }) => check === 'signature');
  if (isStranger || (heads.findings.length > 0 && !accept)) return heads;

  // An accepted fork is a new history, which is read from its beginning.
  const hasForked = heads.findings.length > 0;
  const pass = await auditNewEntries(
    context,
    hasForked ? freshState(state.verifierKey) : state,
    heads.sizes,
  );
  const findings = [...heads.findings, ...pass.findings];
  const checks = [...heads.summary.checks.filter(({ ok }) => !ok), ...pass.summary.checks];
  const verdict = hasForked ? 'failed' : pass.summary.verdict;
  // An incomplete run moves on too, or one unchecked thing would hold back every later audit.
  const moved =
    verdict !== 'failed' ? 'moved_on' : accept && pass.isSound ? 'accepted' : 'unchanged';
  if (moved !== 'unchanged') {
    const accepted = { findings: { reason: accept, findings, keptBefore: state.notes } };
    await naming(folder.path, async () =>
      folder.write(await pass.finish(), {
        checkpoints: pass.checkpoints,
        ...(moved === 'accepted' && { accepted }),
      }),
    );
  }
  return {
    findings,
    summary: {
      ...pass.summary,
      verdict,
      verified: verdict === 'verified',
      checks,
      audit: { ...pass.summary.audit, state: moved },
    },
  };
}

/** Before anything is downloaded: are these the key's logs, and do they extend the kept ones? */
async function checkHeads({ server, keys }: AuditContext, state: State) {
  const remarks = new Remarks();
  const headers: ExportHeader[] = [];
  for (const log of LOG_NAMES) {
    const since = keptOf(state, log);
    const header = await headerOf(server, log, since);
    headers.push(header);
    for (const found of new CheckpointCheck(header, { keys, since }, log).checkHeader()) {
      remarks.fail(
        { ...found, message: found.message.replace('--since: ', '') },
        log === 'books' ? { file: log } : {},
      );
    }
  }
  const [rounds, books] = headers as [ExportHeader, ExportHeader];
  const { size, rootHash, verifierKey } = rounds.checkpoint;
  const summary: Summary = {
    ...remarks.summarize([]),
    authenticated: !remarks.failed.has('signature'),
    partial: false,
    filter: {},
    checkpoint: { origin: keys[0]?.origin ?? '', size, rootHash, verifierKey },
    rounds: 0,
    roundsWithoutClientSeed: 0,
    audit: { reportsCheckedTo: state.sums.closedBefore, priced: [], state: 'unchanged' },
  };
  return {
    findings: remarks.take(),
    summary,
    sizes: { rounds: size, books: books.checkpoint.size },
  };
}

/** That of an export with no lines. */
async function headerOf(
  server: AuditedServer,
  log: LogName,
  since?: KeptCheckpoint,
): Promise<ExportHeader> {
  const path = `${PATHS[log]}/checkpoint`;
  const checkpoint = await server.json(path);
  if (mismatchesIn(checkpoint, CHECKPOINT).length > 0)
    throw new UsageError(`${server.nameOf(path)}: the answer is no checkpoint`);
  const header: ExportHeader = {
    checkpoint: checkpoint as unknown as SignedCheckpoint,
    count: 0,
    // Selective, so that growth is checked by the proof and not by lines.
    filter: { roundId: '' },
  };
  const { size: toSize } = header.checkpoint;
  if (!since || since.size > toSize) return header;
  const { proof } = await server.json(`${PATHS[log]}/consistency`, {
    fromSize: since.size,
    toSize,
  });
  return {
    ...header,
    consistency: { fromSize: since.size, proof: PROOF.holds(proof) ? (proof as string[]) : [] },
  };
}
