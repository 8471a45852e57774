import fc from 'fast-check';
import { Round } from '../../src/game/engine/round';
import { shuffledShoe } from '../../src/game/fairness/shuffle';
import { nodeHashes } from '../../src/infra/crypto/node-hashes';
import { sharesOf } from '../../src/players/limit-usage';
import { eventsIn, linesOf } from '../../src/rounds/stored/event-lines';
import { anyPlay, placeBets } from '../support/play';

it('any round’s events come back from their lines, written at once or a command at a time', () => {
  fc.assert(
    fc.property(anyPlay, fc.nat(40), ({ rules, serverSeed, bets, picks }, cut) => {
      const round = new Round(
        rules,
        shuffledShoe(nodeHashes, { serverSeed, clientSeeds: [] }, rules.decks),
      );
      placeBets(round, bets);
      round.deal();
      while (round.turn)
        round.act(
          round.turn.options[picks[round.turn.step % 20] % round.turn.options.length].action,
        );
      const events = round.events.map((event, seq) => ({
        seq,
        at: new Date(seq - (seq % 3)).toISOString(),
        ...event,
        ...(event.type === 'action_taken' && { sessionId: '019b5473-6a10-7c3e-9d52-3f1a8be07c44' }),
      }));

      expect(eventsIn(linesOf(events))).toEqual(events);
      expect(linesOf(events.slice(0, cut)) + linesOf(events, cut)).toBe(linesOf(events));
    }),
    { seed: 21, numRuns: 300 },
  );
});

it('a payout’s shares add up to it, and those of the later stakes to their part of it', () => {
  const stakes = fc.array(fc.integer({ min: 1, max: 10 ** 12 }), { minLength: 1, maxLength: 20 });
  const sum = (numbers) => BigInt(numbers.reduce((all, each) => all + each, 0));
  fc.assert(
    fc.property(fc.maxSafeNat(), stakes, fc.nat(19), (paid, each, from) => {
      const shares = sharesOf(paid, each);
      expect(sum(shares)).toBe(BigInt(paid));
      expect(sum(shares.slice(from))).toBe((BigInt(paid) * sum(each.slice(from))) / sum(each));
    }),
    { seed: 21 },
  );
});
