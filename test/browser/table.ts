import { button, see } from './browser';

/** A player at `/play`, who uses it only as a person can. */
export class TablePage {
  constructor(page, player) {
    Object.assign(this, { page, player });
  }

  /** An action's name is followed by its cost. */
  control(name) {
    return this.page.locator('.controls').getByRole('button', { name: new RegExp(`^${name}`) });
  }

  async press(...names) {
    for (const name of names) await this.control(name).click();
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

  shows(meter, value) {
    return this.page
      .locator('footer dl > div', { hasText: meter })
      .getByText(value, { exact: true })
      .waitFor();
  }

  offered() {
    return this.page
      .locator('.control[aria-disabled=false]')
      .evaluateAll((all) => all.map(({ dataset }) => dataset.control));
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

const playFast = (page) =>
  page.addInitScript(() => (localStorage['ventuno.settings'] ??= '{"speed":"fast"}'));

/** Gives `sit`. With `cards`, the first round deals them: the player clears the client seed for that. */
export const seating = (casino, visit) =>
  async function sit({ cards, table: terms, session, browser } = {}) {
    const table = terms?.rules ? terms : await casino.operator.createTable(terms);
    const player = await (cards
      ? casino.seatFor(table, cards, session)
      : casino.operator.seat(table, session));
    const at = new TablePage(
      await visit(player.session.launchUrl, { prepare: playFast, ...browser }),
      player,
    );
    await at.page.locator('.felt').waitFor();
    if (cards) await at.typeSeed('');
    return Object.assign(at, { table });
  };
