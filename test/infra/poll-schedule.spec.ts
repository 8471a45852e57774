import { PollSchedule } from '../../src/sessions/streams/poll-schedule';

it.each([
  [1, 1],
  [250, 5],
  [251, 6],
  [5000, 40],
])('looks at each of %i streams once in %i polls', (count, polls) => {
  const schedule = new PollSchedule();
  const streams = Array.from({ length: count }, (_, index) => ({ serial: index + 7 }));
  const parts = Array.from({ length: polls }, () => schedule.due(streams));

  expect(parts.flat().sort((a, b) => a.serial - b.serial)).toEqual(streams);
  expect(Math.max(...parts.map(({ length }) => length))).toBe(Math.ceil(count / polls));
});
