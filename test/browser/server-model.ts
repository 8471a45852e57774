// A table and a wallet with no network or database, which say what a server would of them.
import { DECK } from '../../src/game/engine/card';
import { viewOfFelt } from '../../src/game/engine/felt-view';
import { builtInGame } from '../../src/game/engine/games';
import { Round } from '../../src/game/engine/round';
import { wagerTotalsOf } from '../../src/game/engine/wagers';

const START = Date.parse('2027-01-15T20:00:00Z');
const { rules } = builtInGame('single-deck');

export class ServerModel {
  ms = START;
  rounds = [];
  version = 0;
  /** Credits that the operator's wallet has yet to take. */
  owing = [];
  /** Every state that the wallet has been in, with the stakes taken and the rounds paid by then. */
  history = [{ balance: 100_000, stakes: {}, credited: [] }];
  table = { id: 'table', turnSeconds: 20, bettingSeconds: 15 };

  constructor({ isOutside = false, freeSeat = null, cards = [] }) {
    let drawn = 0;
    Object.assign(this, {
      isOutside,
      freeSeat,
      shoe: () => cards[drawn++] ?? DECK[(drawn * 7) % 52],
    });
  }

  get now() {
    return new Date(this.ms).toISOString();
  }

  get wallet() {
    return this.history.at(-1);
  }

  get open() {
    return this.rounds.find(({ game }) => !game.isOver);
  }

  /** It grows with each change of the balance. A wallet that does not answer has a version of its own. */
  versionOf(balance) {
    return balance === null ? this.version++ + 0.5 : this.version;
  }

  post(amount, change = {}) {
    if (amount !== 0) this.version += 1;
    this.history.push({ ...this.wallet, balance: this.wallet.balance + amount, ...change });
  }

  /** Seats 1 and 2 are the player's, and the rest are other players'. */
  deal(seats) {
    const [id, game] = [`round-${this.rounds.length}`, new Round(rules, this.shoe)];
    const round = {
      id,
      game,
      times: [],
      startedAt: this.now,
      mine: seats.filter((seat) => seat < 3),
    };
    this.rounds.push(round);
    for (const seat of seats)
      game.bet(
        seat,
        100 * seat + 2 * this.rounds.length,
        seat === this.freeSeat ? 'grant' : undefined,
      );
    game.deal();
    return this.commit(round);
  }

  act(choice) {
    const round = this.open;
    const { options } = round.game.turn;
    round.game.act(options[choice % options.length].action);
    return this.commit(round);
  }

  commit(round) {
    const { id, game, times, mine } = round;
    while (times.length < game.events.length) times.push(this.now);
    const { staked, paid } = wagerTotalsOf(game.events, mine);
    const { stakes } = this.wallet;
    this.post((stakes[id] ?? 0) - staked, { stakes: { ...stakes, [id]: staked } });
    if (paid > 0) this.owing.push({ id, paid });
    if (!this.isOutside) this.credit();
    return round;
  }

  credit() {
    for (const { id, paid } of this.owing.splice(0))
      this.post(paid, { credited: [...this.wallet.credited, id] });
  }

  owed(roundId = undefined) {
    return this.owing.reduce((all, { id, paid }) => all + (id === (roundId ?? id) ? paid : 0), 0);
  }

  copyOf({ id, game, times, startedAt, mine }, balance = this.wallet.balance) {
    const { dealer, seats } = viewOfFelt(game.felt);
    const deadline = new Date(
      Date.parse(times.at(-1)) + 1000 * this.table.turnSeconds,
    ).toISOString();
    return {
      id,
      status: game.status,
      dealer,
      seats: seats.map((seat) => ({ ...seat, mine: mine.includes(seat.seat) })),
      turn: game.turn && { ...game.turn, deadline },
      bettingClosesAt: null,
      events: game.events.map((event, seq) => ({ ...event, seq, at: times[seq] })),
      fairness: { serverSeedHash: id, nextServerSeedHash: `round-${Number(id.slice(6)) + 1}` },
      ...wagerTotalsOf(game.events, mine),
      balance,
      balanceVersion: this.versionOf(balance),
      owed: this.owed(id),
      startedAt,
      endedAt: game.isOver ? times.at(-1) : null,
    };
  }

  /** A copy for which the wallet was not asked. */
  bareCopyOf(round) {
    return { ...this.copyOf(round), balance: null, balanceVersion: null };
  }

  session(balance = this.wallet.balance) {
    const own = this.rounds
      .filter(({ mine }) => mine.length > 0)
      .map((round) => this.copyOf(round));
    const [open, ended] = [
      own.find(({ endedAt }) => !endedAt),
      own.filter(({ endedAt }) => endedAt),
    ];
    return {
      now: this.now,
      table: this.table,
      balance,
      balanceVersion: this.versionOf(balance),
      owed: this.owed(),
      openRoundId: open?.id ?? null,
      openStake: open?.staked ?? 0,
      lastRoundId: ended.at(-1)?.id ?? null,
      lastBets: [],
      freeChips: [],
      nextServerSeedHash: `round-${this.rounds.length}`,
      totals: { rounds: ended.length },
      netResult: ended.reduce((all, { staked, paid }) => all + paid - staked, 0),
    };
  }
}
