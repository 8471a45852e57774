import { type LogName, show } from '../../evidence';
import { type Findings, inLog } from '../findings';
import { naming } from '../input/files';
import { LogReader } from '../log/log-reader';
import type { Trust, TrustedKey } from '../trust';
import { type AuditedServer, PATHS } from './server';
import type { StateFolder } from './state';

export interface AuditContext {
  server: AuditedServer;
  folder: StateFolder;
  keys: TrustedKey[];
  findings: Findings;
}

/** Opens the export of a log from `fromIndex` on, and fails the audit if the server sends another part. */
export async function fetchLog<Log extends LogName>(
  { server, folder, keys, findings }: AuditContext,
  log: Log,
  fromIndex: number,
  { since, witnesses }: Trust,
): Promise<LogReader<Log>> {
  const path = `${PATHS[log]}/export`;
  const name = server.nameOf(path);
  let chunks = server.download(path, { fromIndex, witnessed: witnesses && true });
  // The books are read in step with the rounds. They are saved to disk, because a paused download would time out.
  if (log === 'books') chunks = await naming(name, () => folder.saveDownload(chunks));
  const reader = await LogReader.open(log, name, chunks, { keys, since, witnesses }, findings);
  if (reader.tree?.size !== fromIndex) {
    const message = `the audit asked for everything from index ${fromIndex}, and the server sent ${show(reader.header.filter)}`;
    findings.fail('whole', 'filter', message, inLog(log));
  }
  return reader;
}
