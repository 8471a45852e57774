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
    const sideLimits = rules.sideBets && { minSideBet: 1, maxSideBet: 1001 };
    const terms = { minBet, maxBet, seats: bets.length, ...sideLimits };
    const table = await operator.createTable({ gameId, ...terms });
    casino.plant(serverSeed);
    const player = await operator.seat(table, { balance });

    const round = await player.play(
      { bets: bets.map(({ amount, sideBets }) => ({ amount, sideBets })), clientSeed: gameId },
      ({ step, options }) => options[picks[step % picks.length] % options.length].action,
    );

    const { verified, frames } = await operator.replay(round.id);
    expect(verified).toBe(true);
    const { record } = await operator.read(`/audit/rounds/${round.id}`);
    expect(record.format).toBe(rules.charlieCards ? 3 : rules.sideBets ? 2 : 1);
    expect(round).toMatchObject({ dealer: frames.at(-1).dealer, seats: frames.at(-1).seats });
    expect(await operator.wallet(player.playerId)).toMatchObject({
      balance: balance - round.staked + round.paid,
      inPlay: 0,
    });
  });
  await fc.assert(property, { seed: 21, numRuns: 40, endOnFailure: true });

  expect(await operator.read('/audit/reports/reconciliation')).toMatchObject({ balanced: true });
});
