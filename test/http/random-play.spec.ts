import fc from 'fast-check';
import { useCasino } from '../support/casino';
import { ok } from '../support/client';
import { anyPlay } from '../support/play';

const casino = useCasino();

it('conserves money and replays, under random rules and play', async () => {
  const { operator } = casino;
  const balance = 10 ** 9;
  let games = 0;
  const property = fc.asyncProperty(anyPlay, async ({ rules, bets, picks, serverSeed }) => {
    const gameId = `game-${games++}`;
    ok(await operator.post('/games', { id: gameId, rules, allowPlayerAdvantage: true }));
    const [minBet, maxBet] = [Math.min, Math.max].map((pick) =>
      pick(...bets.map(({ amount }) => amount)),
    );
    const table = await operator.createTable({ gameId, minBet, maxBet, seats: bets.length });
    casino.plant(serverSeed);
    const player = await operator.seat(table, { balance });

    const round = await player.play(
      { bets: bets.map(({ amount }) => ({ amount })), clientSeed: gameId },
      ({ step, options }) => options[picks[step % picks.length] % options.length].action,
    );

    const { verified, frames } = await operator.replay(round.id);
    expect(verified).toBe(true);
    expect(round).toMatchObject({ dealer: frames.at(-1).dealer, seats: frames.at(-1).seats });
    expect(await operator.wallet(player.playerId)).toMatchObject({
      balance: balance - round.staked + round.paid,
      inPlay: 0,
    });
  });
  await fc.assert(property, { seed: 21, numRuns: 40, endOnFailure: true });

  expect(await operator.read('/audit/reports/reconciliation')).toMatchObject({ balanced: true });
});
