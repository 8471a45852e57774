import { show } from '../replay/discrepancy';
import { BadFile } from './line';

/** The operator's signature line, with whatever stands in the place of its dash. */
const SIGNATURE_LINE = /\n\n(.{0,32}?) ?ventuno\/\S+ [A-Za-z0-9+/]{91}=\n/;

/** The dash is a note's only character outside ASCII. A garbled dash therefore means a wrong encoding, and not a forgery. */
export function requireUndamaged(note: string, line?: number): void {
  const [, dash = '—'] = SIGNATURE_LINE.exec(note) ?? [];
  if (dash === '—') return;
  throw new BadFile(
    `${line ? `line ${line}: ` : ''}the file is damaged: the dash that begins its signature line has become ${show(dash)}. ` +
      'PowerShell does this to text that passes through > or a pipe, and so does saving it as ANSI. ' +
      'Download it again straight to a file, with curl -o FILE (in PowerShell, curl.exe -o FILE)',
  );
}
