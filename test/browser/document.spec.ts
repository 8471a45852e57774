import { useCasino } from '../support/casino';
import { button, describeInBrowser, see, useBrowser } from './browser';
import { confirm, signingIn } from './console';

describeInBrowser('a round’s document', () => {
  const casino = useCasino();
  const visit = useBrowser();
  const signIn = signingIn(casino, visit);

  async function playRound() {
    const table = await casino.operator.createTable();
    const round = await (await casino.seatFor(table, 'T 9 T T', { locale: 'de' })).play(500);
    await casino.operator.sealed();
    return round;
  }

  it('is linked to from the console, and replays in the player’s language', async () => {
    const round = await playRound();
    const staff = await signIn(casino.operator, `#rounds?roundId=${round.id}`);
    await confirm(staff, 'Make a link for the player', 'Case 4711');
    const url = await staff.getByLabel('shown only once').inputValue();

    const sent = [];
    const page = await visit(url, { prepare: (tab) => tab.on('request', (one) => sent.push(one)) });
    await see(page, 'Alle Prüfungen wurden bestanden.');
    await see(page, 'Die Runde steht im signierten Protokoll');
    await see(page, /^\+5,00\s€$/);
    await button(page, 'Erstes Ereignis').click();
    await see(page.locator('output'), /Platz 1: Einsatz, 5,00\s€/);
    expect(sent.filter((request) => request.headers().referer?.includes('vl_'))).toEqual([]);

    await page.emulateMedia({ media: 'print' });
    await page.locator('.player').waitFor({ state: 'hidden' });
    await see(page, round.fairness.serverSeed);

    await page.goto(url.slice(0, -10));
    await see(page.getByRole('alert'), 'Dieser Link ist ungültig');
  });

  it('has a page in the console that says who finished the round, and why', async () => {
    const round = await playRound();
    const json = await casino.operator.read(`/audit/rounds/${round.id}`);
    const stand = json.record.events.find(({ by }) => by);
    stand.by = 'timeout';
    json.finish = { fromSeq: stand.seq, reason: 'Abandoned', keyId: round.id, keyName: 'Nora' };
    const page = await signIn(casino.operator, `#rounds?roundId=${round.id}`, {
      prepare: (tab) =>
        tab.route(`**/audit/rounds/${round.id}`, (route) => route.fulfill({ json })),
    });
    for (const text of ['Finished by: Nora', 'Abandoned', 'Stand (the casino finished the round)'])
      await see(page, text);
  });

  it('has a link in the console that keeps the event, and the zone’s present name', async () => {
    const round = await playRound();
    const sender = await signIn(casino.operator, `#rounds?roundId=${round.id}`, {
      timezoneId: 'Asia/Calcutta',
    });
    await button(sender, 'First event').click();
    await sender.waitForURL(/event=0/);
    expect(sender.url()).toContain('timeZone=Asia%2FKolkata');
    const receiver = await signIn(casino.operator.auditor, new URL(sender.url()).hash);
    await see(receiver.locator('output'), 'Seat 1: Bet, €5.00');
  });
});
