import { useSite } from '../deploy/support';
import { eventually, ok, verdict } from '../support/client';
import { describeOnPostgres } from '../support/database';
import * as edits from '../support/edits';
import { ventuno } from '../support/program';
import { openHouse, roundOffering } from './house';

const EDITS = [
  ['a smaller bet', edits.event(0, 'amount', '$2')],
  ['a larger bet', edits.event(0, 'amount', '$5000')],
  ['a bet on no seat', edits.event(0, 'seat', 'seat99')],
  ['a damaged seed', edits.place("encrypted_seed = encrypted_seed || 'x'::bytea")],
  ['no seed', edits.place('encrypted_seed = NULL')],
  ['another currency', edits.place("currency = 'NOK'")],
  ['another wallet', edits.place('wallet_id = gen_random_uuid()')],
  ['another player', edits.player('playerId', 'thief')],
  ['no events', edits.place('events = NULL')],
  ['a stray event', edits.strayEvent],
];

describeOnPostgres('an open round that was edited', () => {
  const site = useSite();
  let house;

  beforeAll(async () => (house = await openHouse(site)));

  async function edited(edit, { operator, table, tamper } = house, options) {
    const player = await operator.seat(table, options);
    const open = await roundOffering(player, 'stand');
    const before = await operator.wallet(player.playerId);
    await tamper(edits.ofRound(open.id, edit));
    return { player, open, refunded: { balance: before.balance + 100, inPlay: 0 } };
  }

  it.each(EDITS)(
    'to %s takes no action, and its void refunds what the ledger took',
    async (_, edit) => {
      const { player, open, refunded } = await edited(edit);
      expect(verdict(await player.act(open, 'stand'))).toMatch(/^(503 unavailable|404 not_found)$/);
      expect(verdict(await player.get('/sessions/current'))).toBe('200');
      const voidIt = async () =>
        ok(await house.operator.post(`/rounds/${open.id}/void`, { reason: 'Edited' }));
      const { record, ledger } = await voidIt();

      expect(record.status).toBe('void');
      expect(ledger).toMatchObject([
        { kind: 'bet', amount: -100 },
        { kind: 'refund', amount: 100, playerId: player.playerId, currency: 'EUR' },
      ]);
      expect((await voidIt()).ledger).toEqual(ledger);
      expect(await house.operator.wallet(player.playerId)).toMatchObject(refunded);
      expect((await house.operator.replay(open.id)).verified).toBe(false);
      expect(verdict(await player.get('/rounds'))).toBe('200');
      expect((await player.play()).status).toBe('settled');
    },
  );

  it('is refunded to the operator’s wallet that was debited', async () => {
    const own = await openHouse(site);
    const wallet = await site.wallet();
    await ventuno(['wallet', 'connect', '--operator', 'acme', '--url', wallet.url], own.env);
    const { open } = await edited(edits.place('wallet_id = NULL'), own, { balance: 0 });
    ok(await own.operator.post(`/rounds/${open.id}/void`, { reason: 'Edited' }));

    expect(
      await eventually(() => wallet.taken.find(({ kind }) => kind === 'refund'), 10),
    ).toMatchObject({ roundId: open.id, amount: 100 });
  });

  it('does not stop `ventuno recover`, which names what it cannot void', async () => {
    const own = await openHouse(site);
    const cases = [];
    for (const [, edit] of [
      ...EDITS,
      ['', edits.place("started_at = 'infinity'")],
      ['', edits.place('table_version = 99')],
      ['', edits.place("players = '7', events = NULL, game_id = NULL")],
    ]) {
      cases.push(await edited(edit, own));
    }
    const hopeless = await edited('SELECT $round', own);
    const inPlay = (amount) =>
      own.sql('UPDATE wallets SET in_play = $1 WHERE player_id = $2', [
        amount,
        hopeless.player.playerId,
      ]);
    await inPlay(0);

    expect(await ventuno(['recover'], own.env)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`rounds voided ${cases.length},`),
      stderr: expect.stringContaining(hopeless.open.id),
    });
    await inPlay(100);
    expect(await ventuno(['recover'], own.env)).toMatchObject({ status: 0 });
    for (const { player, refunded } of [...cases, hopeless]) {
      expect(await own.operator.wallet(player.playerId)).toMatchObject(refunded);
    }
  });
});
