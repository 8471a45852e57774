import { PollSchedule } from '../../src/sessions/streams/poll-schedule';

it.each([
  [1, 5],
  [250, 5],
  [251, 10],
  [5000, 15],
])('looks at each of %i streams once in %i polls', (count, polls) => {
  const rota = new PollSchedule({ least: 5, most: 15, size: 50 });
  const streams = Array.from({ length: count }, (_, index) => ({ serial: index + 7 }));
  const parts = Array.from({ length: polls }, () => rota.due(streams));

  expect(parts.flat().sort((a, b) => a.serial - b.serial)).toEqual(streams);
  expect(Math.max(...parts.map(({ length }) => length))).toBe(Math.ceil(count / polls));
});
