import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../sdk/tools';
import { Client, ok, Player } from '../support/client';
import { document } from '../support/contract';

/** Copies what a commit of the work tree would hold, so that nothing already built is relied on. */
export async function copySources(folder) {
  const listed = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.split('\0').filter((each) => each && existsSync(join(ROOT, each)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  return folder;
}

/** Loads a page and the scripts and styles that it names. */
async function expectPage(url) {
  const page = await fetch(url);
  const html = await page.text();
  const assets = [...html.matchAll(/(?:src|href)=["']([^"']+\.(?:js|css))["']/g)];
  expect([url, page.status, assets.length > 0]).toEqual([url, 200, true]);
  for (const [, asset] of assets) {
    const reply = await fetch(new URL(asset, page.url));
    await reply.arrayBuffer();
    expect([asset, reply.status]).toEqual([asset, 200]);
  }
}

/** Only a sandbox has the sandbox's routes. */
function documentOfServe() {
  const served = structuredClone(document);
  for (const path of ['/sandbox/next-shoe', '/sandbox/scenarios']) delete served.paths[path];
  for (const name of ['NextShoe', 'Scenario', 'ScenarioList', 'ShoeChoice'])
    delete served.components.schemas[name];
  return served;
}

export async function expectPages(url) {
  expect(await (await fetch(`${url}/openapi.json`)).json()).toEqual(documentOfServe());
  for (const path of ['/docs', '/play', '/console']) await expectPage(url + path);
}

export async function expectDemoRound(url) {
  const { token } = ok(await new Client(url).post('/demo/sessions', { tableId: 'six-deck' }));
  const player = new Player(url, token);
  const { table } = await player.read('/sessions/current');
  expect(await player.play(table.minBet)).toMatchObject({ status: 'settled' });
  // It runs on a worker thread, whose file must have been shipped too.
  expect((await player.read('/games/single-deck/analysis')).rtpPercent).toBeCloseTo(99.55, 1);
}
