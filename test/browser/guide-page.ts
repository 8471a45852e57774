import { readFileSync } from 'node:fs';
import { packagePath } from '../../src/infra/common/package-root';
import { button, see } from './browser';
import { euros } from './table';

/** A file that the front-end guide writes, for the server at `url`. */
export function fileInGuide(name, url) {
  const guide = readFileSync(packagePath('docs/guides/front-end.md'), 'utf8');
  const [, text] = guide.split(`cat > ${name} <<'END'\n`);
  return text.slice(0, text.indexOf('\nEND\n')).replace('http://127.0.0.1:3000', url);
}

/** Plays a round on the guide's page. */
export async function playRound(page, player) {
  await button(page, 'deal').click();
  const [waiting, ended] = [button(page, /^(stand|decline)$/), page.getByText('Fairness:')];
  for (;;) {
    await waiting.and(page.locator(':enabled')).or(ended).waitFor();
    if (await ended.isVisible()) break;
    await waiting.click();
  }
  const { balance } = await player.read('/sessions/current');
  await see(page, `Balance: ${euros(balance).slice(1)} EUR`);
  await see(page, 'Fairness: fair');
}
