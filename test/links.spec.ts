import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { packagePath } from '../src/infra/common/package-root';

const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(packagePath('docs'), { recursive: true }).map((name) => `docs/${name}`),
].filter((name) => name.endsWith('.md'));

const proseOf = (file) => readFileSync(file, 'utf8').replace(/^ *```.*?```/gms, '');

/** The anchors that GitHub gives to a page's headings. */
const anchorsIn = (file) =>
  [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksIn = (page) =>
  [...proseOf(packagePath(page)).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(
    ([, path, anchor]) => ({
      file: path ? resolve(dirname(packagePath(page)), path) : packagePath(page),
      anchor,
    }),
  );

it.each(PAGES)('%s links only to files and headings that exist', (page) => {
  const isBroken = ({ file, anchor }) =>
    !existsSync(file) || (anchor && !anchorsIn(file).includes(anchor));
  expect(linksIn(page).filter(isBroken)).toEqual([]);
});

it('lists every page in the manual’s contents', () => {
  const listed = linksIn('docs/README.md').map(({ file }) => relative(packagePath(), file));
  expect(PAGES.filter((page) => !listed.includes(page))).toEqual(['README.md', 'docs/README.md']);
});
