import { PollSchedule } from '../../src/sessions/streams/poll-schedule';

const streamsOf = (count) =>
  Array.from({ length: count }, (_, id) => ({ id, polledInTurn: -Infinity }));

it.each([
  [1, 1],
  [250, 5],
  [251, 6],
  [5000, 20],
])('looks at each of %i streams once in %i polls', (count, polls) => {
  const [schedule, streams] = [new PollSchedule(), streamsOf(count)];
  for (let cycle = 0; cycle < 3; cycle++) {
    const parts = Array.from({ length: polls }, () => schedule.take(streams));
    expect(parts.flat()).toEqual(streams);
    expect(Math.max(...parts.map(({ length }) => length))).toBe(Math.ceil(count / polls));
  }
});

it('looks at a stream as soon as its player has played, and then lets it wait a whole cycle', () => {
  const [schedule, streams] = [new PollSchedule(), streamsOf(250)];
  const player = Object.assign(streams[120], { isDue: true });
  const looks = Array.from({ length: 10 }, () => schedule.take(streams).includes(player));
  expect(looks.slice(0, 5)).toEqual([true, false, false, false, false]);
  expect(looks.slice(5)).toContain(true);
});
