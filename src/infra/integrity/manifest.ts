import { hash } from 'node:crypto';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { isObject } from '../../game/engine';
import { packagePath, packageVersion, UsageError } from '../common';

/** SHA-256 in hex, by path in the package. */
type Files = Record<string, string>;

export interface Integrity {
  intact: boolean;
  version: string;
  /** Of the files as they were found. */
  digest: string;
  rulesDigest: string;
  /** Each a sentence that names a file. */
  damage: string[];
}

export const MANIFEST = 'dist/manifest.json';

const FOLDERS = ['dist/src', 'dist/migrations', 'dist/web'];

/** What turns seeds and decisions into cards and payouts, and draws the seeds. */
const RULES =
  /^dist\/src\/(game\/(engine|fairness)\/|evidence\/formats\.|infra\/crypto\/(server-seed|node-hashes)\.)/;

const UNREADABLE = 'unreadable';

/** These errors often pass, and say nothing about the file. A false verdict would stay in the books for ever. */
const BUSY_ERRORS = ['EMFILE', 'ENFILE', 'ENOMEM', 'EAGAIN', 'EIO'];

/** Gives null for a file that is damaged or missing. On a busy machine the whole check fails, and gives no verdict. */
function nullIfDamaged(error: unknown): null {
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (!BUSY_ERRORS.includes(code)) return null;
  throw new UsageError(`The program's files could not be checked: ${message}.`);
}

/** Null for a pipe or a device, whose read might never end. */
const contentsOf = async (file: string) => ((await stat(file)).isFile() ? readFile(file) : null);

async function filesIn(root: string): Promise<Files> {
  const files: Files = {};

  for (const folder of FOLDERS) {
    const entries = await readdir(join(root, folder), {
      recursive: true,
      withFileTypes: true,
    }).catch(nullIfDamaged);
    for (const entry of entries?.filter((each) => !each.isDirectory()) ?? []) {
      const file = join(entry.parentPath, entry.name);
      const bytes = await contentsOf(file).catch(nullIfDamaged);
      files[relative(root, file).replaceAll(sep, '/')] = bytes ? hash('sha256', bytes) : UNREADABLE;
    }
  }
  return files;
}

/** Of the lines that `sha256sum` prints for them, in byte order. */
function digestOfFiles(files: Files, among = /./): string {
  const paths = Object.keys(files).filter((path) => among.test(path));
  return hash(
    'sha256',
    paths
      .sort()
      .map((path) => `${String(files[path])}  ${path}\n`)
      .join(''),
  );
}

export const NO_FILES = digestOfFiles({});

const digestsOf = (files: Files) => ({
  digest: digestOfFiles(files),
  rulesDigest: digestOfFiles(files, RULES),
});

/** The last step of a build. */
export async function writeManifest(root = packagePath()): Promise<void> {
  const files = await filesIn(root);
  const manifest = { version: packageVersion(), ...digestsOf(files), files };
  await writeFile(join(root, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
}

async function readManifest(root: string) {
  const bytes = await contentsOf(join(root, MANIFEST)).catch(nullIfDamaged);
  if (!bytes) return null;
  try {
    const manifest: unknown = JSON.parse(bytes.toString());
    if (!isObject(manifest) || !isObject(manifest.files) || typeof manifest.version !== 'string')
      return null;
    return manifest as { version: string; digest: unknown; files: Files };
  } catch {
    return null;
  }
}

/** It only reads the files, and runs none of them. `version` is empty without a manifest. */
export async function checkInstallation(root = packagePath()): Promise<Integrity> {
  const [manifest, found] = await Promise.all([readManifest(root), filesIn(root)]);
  const damage = manifest
    ? [...damageIn(found, manifest.files)]
    : [`${MANIFEST} is missing or cannot be read`];
  if (manifest && manifest.digest !== digestOfFiles(manifest.files))
    damage.push(`${MANIFEST} does not have its own digest`);
  return {
    intact: damage.length === 0,
    version: manifest?.version ?? '',
    ...digestsOf(found),
    damage,
  };
}

function* damageIn(found: Files, listed: Files): Generator<string> {
  for (const path of new Set([...Object.keys(listed), ...Object.keys(found)])) {
    if (!found[path]) yield `${path} is missing`;
    else if (!listed[path]) yield `${path} is not part of the build`;
    else if (found[path] === UNREADABLE) yield `${path} cannot be read`;
    else if (found[path] !== listed[path]) yield `${path} has changed`;
  }
}
