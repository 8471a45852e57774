import { setTimeout as sleep } from 'node:timers/promises';
import { Round } from '../../src/game/engine/round';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { eventually, ok } from '../support/client';
import { button, see } from './browser';

/** A player at `/play`, who uses it only as a person can. */
export class TablePage {
  constructor(page, player) {
    Object.assign(this, { page, player });
  }

  /** An action's name is followed by its cost. */
  control(name) {
    return this.page
      .locator('.controls')
      .getByRole('button', { name: new RegExp(`^${name}(?! ×)`) });
  }

  /** No faster than a person, whose double click the page takes for one. */
  async press(...names) {
    for (const name of names) {
      await sleep(Math.max(0, (this.pressedAt ?? 0) + 360 - Date.now()));
      await this.control(name).click();
      this.pressedAt = Date.now();
    }
  }

  spot(seat) {
    return button(this.page, new RegExp(`^Seat ${seat}:`));
  }

  hand(name) {
    return this.page.getByRole('group', { name, exact: true });
  }

  chooseChip(name) {
    return this.page.getByRole('radio', { name, exact: true }).check();
  }

  async deal(seat = 1, label = 'Deal') {
    await this.spot(seat).click();
    await this.press(label);
  }

  says(text) {
    return see(this.page.locator('.prompt'), text);
  }

  warns(text) {
    return see(this.page.locator('.notices'), text);
  }

  stopsWarning(text) {
    return this.page.locator('.notices').getByText(text).waitFor({ state: 'hidden' });
  }

  shows(meter, value) {
    return this.page
      .locator('footer dl > div', { hasText: meter })
      .getByText(value, { exact: true })
      .waitFor();
  }

  /** Waits until just these can be pressed. */
  async offers(...ids) {
    const offered = () =>
      this.page
        .locator('.control[aria-disabled=false]')
        .evaluateAll((all) => all.map(({ dataset }) => dataset.control));
    await eventually(async () => `${await offered()}` === `${ids}`, 10).catch(async () =>
      expect(await offered()).toEqual(ids),
    );
  }

  /** Opens a dialog, uses it and closes it. */
  async inPanel(title, use) {
    await button(this.page, title).click();
    const dialog = this.page.getByRole('dialog', { name: title });
    const result = await use(dialog);
    await this.page.keyboard.press('Escape');
    await dialog.waitFor({ state: 'hidden' });
    return result;
  }

  typeSeed(seed) {
    return this.inPanel('Fairness', (dialog) => dialog.getByRole('textbox').fill(seed));
  }
}

/** Newest first. */
export const roundsOf = async ({ player }) => (await player.read('/rounds')).items;

export const decisionsOf = async (at) =>
  (await roundsOf(at))[0].events.flatMap(({ action }) => action ?? []);

export const euros = (cents) => `€${(cents / 100).toFixed(2)}`;

const playAt = (speed) => (page) =>
  page.addInitScript(
    (chosen) => (localStorage['ventuno.settings'] ??= `{"speed":"${chosen}"}`),
    speed,
  );

/** In a sandbox, the next round deals the scenario, or begins with the cards. */
export const chooseShoe = async (player, { scenario, cards }) =>
  ok(await player.post('/sandbox/next-shoe', { scenario, cards: cards?.split(' ') }));

/**
 * Gives `sit`. The first round has the `scenario` or the `cards`, in a sandbox. A round that must be fair
 * takes `shuffled` instead: a server seed truly deals those cards, and the player clears the client seed.
 */
export const seating = (casino, visit) =>
  async function sit({
    scenario,
    cards,
    shuffled,
    table: terms,
    session,
    browser,
    speed = 'fast',
    operator = casino.operator,
  } = {}) {
    const table = terms?.rules ? terms : await operator.createTable(terms);
    const player = await (shuffled
      ? casino.seatFor(table, shuffled, session, operator)
      : operator.seat(table, session));
    if (scenario ?? cards) await chooseShoe(player, { scenario, cards });
    const at = new TablePage(
      await visit(player.session.launchUrl, { prepare: playAt(speed), ...browser }),
      player,
    );
    await at.page.locator('.felt').waitFor();
    if (shuffled) await at.typeSeed('');
    return Object.assign(at, { table, operator });
  };

export const splitOrStand = ({ options }) =>
  ['split', 'decline', 'stand'].find((wanted) => options.some(({ action }) => action === wanted));

/** A server seed with which these seats, splitting whenever they can, come to a round that `isWanted`. */
export function seedFor({ rules }, seats, isWanted) {
  for (let count = 0; count < 100_000; count++) {
    const serverSeed = nodeHashes.sha256(`seed ${count}`);
    const round = new Round(
      rules,
      shuffledShoe(nodeHashes, { serverSeed, clientSeeds: [] }, rules.decks),
    );
    for (const seat of seats) round.bet(seat, 100);
    round.deal();
    while (round.turn) round.act(splitOrStand(round.turn));
    if (isWanted(round.felt)) return serverSeed;
  }
  throw new Error('No seed deals such a round.');
}
