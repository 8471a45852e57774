import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const FLAGS = ['--disable-gpu', '--disable-quic', '--mute-audio'];

const executablePath = [
  process.env.CHROMIUM_PATH,
  ...(process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name))),
].find((path) => path && existsSync(path));

export function describeInBrowser(name, tests) {
  if (executablePath) return describe(name, tests);
  if (process.env.CI) throw new Error('CI needs Chromium: no test may be skipped.');
  // Jest swallows the console of a file whose tests are all skipped.
  process.stderr.write(
    `Skipped for want of a browser: ${name}. Install Chromium or set CHROMIUM_PATH.\n`,
  );
  return describe.skip(name, tests);
}

/** Gives `visit`, which opens a page as a new visitor. A script error or a breach of the policy fails the test. */
export function useBrowser() {
  let browser;
  const faults = [];
  beforeAll(async () => (browser = await chromium.launch({ executablePath, args: FLAGS })));
  afterAll(() => browser.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });

  return async function visit(url, { prepare, ...options } = {}) {
    const context = await browser.newContext({
      viewport: { width: 720, height: 500 },
      reducedMotion: 'reduce',
      ...options,
    });
    context.setDefaultTimeout(20_000);
    const page = await context.newPage();
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    await prepare?.(page);
    await page.goto(url);
    return page;
  };
}

export const button = (page, name) =>
  page.getByRole('button', { name, exact: typeof name === 'string' });

/** Waits for text that can be seen. */
export const see = (within, text) =>
  within.getByText(text).filter({ visible: true }).first().waitFor();

/** The felt is fitted just before a paint, so a test measures the felt only after a paint. */
export const painted = (page) =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
