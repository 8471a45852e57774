import { type Card, isAce, type Shoe } from './card';
import type { Actor, GameEvent } from './events';
import { applyEvent, emptyFelt, seatAt } from './felt';
import { isBlackjack } from './hand';
import { type Action, dealerDraws } from './options';
import { MAX_SEATS, type Rules, sideBetIn } from './rules';
import { awaitsDealer, refundOf, settlementOf, sideBetDecisionsOf } from './settlement';
import type { SideBetKind } from './side-bets';
import { findSurplus, stackedOn } from './stacked-shoe';
import { handTurn, insuranceTurn, optionFor, type Turn } from './turn';

export const ROUND_STATUSES = ['betting', 'insurance', 'playing', 'settled', 'void'] as const;
export type RoundStatus = (typeof ROUND_STATUSES)[number];

/** A command that the rules do not allow at this point of the round. */
export class IllegalCommand extends Error {}

/** One round of blackjack: the same rules, shoe and commands always give the same events. */
export class Round {
  readonly felt = emptyFelt();
  readonly events: GameEvent[] = [];
  status: RoundStatus = 'betting';
  turn: Turn | null = null;

  private step = 0;
  private position = 0;
  private holeCard: { position: number; card: Card } | null = null;

  constructor(
    readonly rules: Rules,
    private shoe: Shoe,
    private readonly mayBeStacked = false,
  ) {}

  get isOver(): boolean {
    return this.status === 'settled' || this.status === 'void';
  }

  /** With a `grantId`, the bet is a free chip. */
  bet(seat: number, amount: number, grantId?: string): void {
    this.checkBet(amount);
    if (!Number.isInteger(seat) || seat < 1 || seat > MAX_SEATS) {
      throw new IllegalCommand(`there is no seat ${seat}`);
    }
    if (this.felt.seats.some((taken) => taken.seat === seat)) {
      throw new IllegalCommand(`seat ${seat} already has a bet`);
    }
    const bet = { type: 'bet_placed', seat, amount } as const;
    this.emit(grantId === undefined ? bet : { ...bet, grantId });
  }

  /** A side bet must directly follow its seat's bet, or another side bet of that seat. */
  sideBet(seat: number, kind: SideBetKind, amount: number): void {
    this.checkBet(amount);
    if (!sideBetIn(this.rules, kind)) throw new IllegalCommand('the game has no such side bet');
    if (this.events.findLast((event) => event.type === 'bet_placed')?.seat !== seat) {
      throw new IllegalCommand(`the last bet was not on seat ${seat}`);
    }
    if (seatAt(this.felt, seat).sideBets.some((placed) => placed.kind === kind)) {
      throw new IllegalCommand(`seat ${seat} already has a ${kind} bet`);
    }
    this.emit({ type: 'side_bet_placed', seat, kind, amount });
  }

  /** `chosen` cards are dealt before the shoe's own. */
  deal(chosen?: readonly Card[]): void {
    if (this.status !== 'betting') throw new IllegalCommand('betting has closed');
    if (this.felt.seats.length === 0) throw new IllegalCommand('there is no bet to deal to');
    if (chosen) this.stack(chosen);
    for (const { seat } of this.felt.seats) this.dealTo(seat, 0);
    const upCard = this.dealToDealer();
    for (const { seat } of this.felt.seats) this.dealTo(seat, 0);
    if (this.rules.holeCard === 'peek') this.dealHoleCard();
    if (this.rules.sideBets)
      for (const event of sideBetDecisionsOf(this.rules, this.felt)) this.emit(event);
    this.status = isAce(upCard) ? 'insurance' : 'playing';
    this.advance();
  }

  act(action: Action, by: Actor = 'player'): void {
    const option = this.turn && optionFor(this.turn, action);
    if (!this.turn || !option) {
      throw new IllegalCommand(`${action} is not an option at step ${this.step}`);
    }
    const { step, seat, hand } = this.turn;
    this.emit({ type: 'action_taken', step, seat, hand, action, amount: option.cost, by });
    this.step += 1;
    if (action === 'hit' || action === 'double' || action === 'split') this.dealTo(seat, hand);
    if (action === 'split') this.dealTo(seat, hand + 1);
    this.advance();
  }

  void(): void {
    if (this.isOver) throw new IllegalCommand('the round is over');
    this.revealHoleCard();
    this.end('void', refundOf(this.rules, this.felt));
  }

  private stack(cards: readonly Card[]): void {
    if (!this.mayBeStacked) throw new IllegalCommand('the cards of this round cannot be chosen');
    if (findSurplus(cards, this.rules.decks) >= 0)
      throw new IllegalCommand('the shoe does not hold these cards');
    this.shoe = stackedOn(this.shoe, cards);
    this.emit({ type: 'shoe_stacked', cards });
  }

  private checkBet(amount: number): void {
    if (this.status !== 'betting') throw new IllegalCommand('betting has closed');
    if (!Number.isSafeInteger(amount) || amount < 1) {
      throw new IllegalCommand(`${amount} is not a bet`);
    }
  }

  /** Plays on until somebody must decide, or to the end. */
  private advance(): void {
    if (this.status === 'insurance') {
      this.turn = insuranceTurn(this.rules, this.felt, this.step);
      if (this.turn) return;
      this.status = 'playing';
    }
    this.turn = this.peekFindsBlackjack() ? null : handTurn(this.rules, this.felt, this.step);
    if (this.turn) return;
    this.playDealer();
    this.end('settled', settlementOf(this.rules, this.felt));
  }

  private peekFindsBlackjack(): boolean {
    return this.holeCard !== null && isBlackjack([...this.felt.dealer.cards, this.holeCard.card]);
  }

  private playDealer(): void {
    if (this.holeCard) this.revealHoleCard();
    else this.dealToDealer();
    if (!awaitsDealer(this.rules, this.felt)) return;
    while (dealerDraws(this.rules, this.felt.dealer.cards)) this.dealToDealer();
  }

  private end(status: RoundStatus, events: GameEvent[]): void {
    for (const event of events) this.emit(event);
    this.status = status;
    this.turn = null;
  }

  private dealTo(seat: number, hand: number): void {
    this.emit({ type: 'card_dealt', position: this.position++, card: this.shoe(), seat, hand });
  }

  private dealToDealer(): Card {
    const card = this.shoe();
    this.emit({ type: 'card_dealt', position: this.position++, card });
    return card;
  }

  private dealHoleCard(): void {
    this.holeCard = { position: this.position++, card: this.shoe() };
    this.emit({ type: 'card_dealt', position: this.holeCard.position });
  }

  private revealHoleCard(): void {
    if (this.holeCard) this.emit({ type: 'card_revealed', ...this.holeCard });
  }

  private emit(event: GameEvent): void {
    this.events.push(event);
    applyEvent(this.felt, event);
  }
}
