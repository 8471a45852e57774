import { statusOf, upcomingHand } from '../../src/web/play/model/early-decision';

const options = [{ action: 'hit' }, { action: 'stand' }];
const seat = (number, mine, cards, total = 12) => ({
  seat: number,
  mine,
  hands: [{ cards: cards.split(' '), total, outcome: null }],
});
const SEATS = [seat(1, false, '5S 7S'), seat(2, true, 'AS KS', 21), seat(3, true, '8D 4D')];
const roundAt = (turn, more) => ({
  id: 'round',
  status: 'playing',
  dealer: { cards: ['9C'] },
  seats: SEATS,
  turn: { seat: turn, hand: 0, options },
  ...more,
});
const withCards = (cards) => ({ seats: [...SEATS.slice(0, 2), seat(3, true, cards)] });
const decision = { ...upcomingHand(roundAt(1), roundAt(1)), action: 'hit' };

it('is for the player’s next hand that has a decision', () => {
  expect(decision).toMatchObject({ roundId: 'round', seat: 3, hand: 0 });
});

it.each([
  ['in the player’s own turn', roundAt(3), roundAt(3)],
  ['after the player’s last hand', roundAt(4), roundAt(4)],
  ['while insurance is offered', roundAt(1, { status: 'insurance' }), roundAt(1)],
  ['before the felt has shown the cards', roundAt(1), roundAt(1, withCards('8D'))],
])('cannot be chosen %s', (_, round, felt) => {
  expect(upcomingHand(round, felt)).toBeNull();
});

it.each([
  ['an earlier seat’s turn', 'waiting', roundAt(1)],
  ['its own turn', 'due', roundAt(3)],
  ['a later seat’s turn', 'void', roundAt(4)],
  ['the same cards in another round', 'void', roundAt(3, { id: 'next' })],
  ['a card that another tab drew', 'void', roundAt(3, withCards('8D 4D 2C'))],
  ['another hand of the seat', 'void', roundAt(3, { turn: { seat: 3, hand: 1, options } })],
  ['a turn without that option', 'void', roundAt(3, { turn: { seat: 3, hand: 0, options: [] } })],
  ['a void round', 'void', roundAt(3, { status: 'void', turn: null })],
])('at %s is %s', (_, status, round) => {
  expect(statusOf(decision, round)).toBe(status);
});
