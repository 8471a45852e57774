import { readFileSync } from 'node:fs';
import { button } from './browser';

/** Gives `signIn`, which opens the console with a caller's key. */
export const signingIn = (casino, visit) =>
  async function signIn({ credential }, fragment = '', options = {}) {
    const page = await visit(`${casino.url}/console${fragment}`, {
      viewport: { width: 1200, height: 800 },
      timezoneId: 'UTC',
      ...options,
    });
    await enter(page, credential);
    return page;
  };

export async function enter(page, key) {
  await page.getByLabel('key').fill(key);
  await button(page, 'Sign in').click();
}

export const panel = (page, name) => page.getByRole('region', { name });
export const turnTo = (page, name) => page.locator('nav').getByRole('link', { name }).click();

export async function download(within, name) {
  const page = within.page?.() ?? within;
  const [file] = await Promise.all([page.waitForEvent('download'), button(within, name).click()]);
  return readFileSync(await file.path(), 'utf8');
}

/** Presses an action's button, gives a reason, and confirms. */
export async function confirm(within, name, reason) {
  await button(within, name).click();
  const dialog = within.getByRole('dialog');
  await dialog.getByLabel('Reason').fill(reason);
  await button(dialog, 'Confirm').click();
}
