// One player's seeded life, with a model of their money kept from acknowledged answers alone.
const assert = require('node:assert/strict');
const { randomUUID } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');

/** supertest gives a refused connection its code only in the message. */
const NO_REPLY = /^(ECONNREFUSED|ECONNRESET|EPIPE)\b/;

class Gambler {
  /** Deposits less withdrawals. */
  funded = 0;
  transfers = new Set();
  /** By round: what the player staked, and the longest list of events that they were shown. */
  rounds = new Map();
  acknowledged = 0;
  receipts = [];

  constructor({ player, grant, operator, servers, random }) {
    Object.assign(this, { player, grant, operator, servers, random });
  }

  pick(items) {
    return items[Math.floor(this.random() * items.length)];
  }

  /** As a front-end should: the same request again, to any server, until it is answered. */
  async insist(caller, request) {
    for (const end = Date.now() + 90_000; Date.now() < end; await sleep(50)) {
      const response = await request(caller.on(this.pick(this.servers))).catch((error) => {
        if (!NO_REPLY.test(error.code ?? error.message)) throw error;
      });
      if (response && response.status !== 503) return response;
    }
    throw new Error('a request was never answered');
  }

  /** Gives the body, or null for one of the expected `refusals`. Some are sent again on purpose. */
  async command(caller, request, refusals) {
    const { status, body, text } = await this.insist(caller, request);
    if (refusals.includes(body.code)) return null;
    if (status >= 300) throw new Error(`unexpected refusal: ${text}`);
    this.acknowledged += 1;
    if (body.receipt) this.receipts.push(body);
    if (this.random() < 0.1) {
      const again = await this.insist(caller, request);
      if (again.status !== status || again.body.id !== body.id)
        throw new Error(`a repeat gave ${again.text}`);
    }
    return body;
  }

  async transfer(kind, amount) {
    const key = randomUUID();
    const send = (operator) => operator[kind](this.player.playerId, amount, { key });
    const transfer = await this.command(this.operator, send, ['insufficient_funds']);
    if (!transfer) return;
    this.transfers.add(transfer.id);
    this.funded += kind === 'deposit' ? amount : -amount;
  }

  async playRound() {
    const key = randomUUID();
    const isFree = this.random() < 0.25;
    const bet = isFree
      ? { amount: this.grant.amount, grantId: this.grant.id }
      : { amount: this.pick([100, 200, 1000]) };
    let round = await this.command(this.player, (player) => player.bet({ bets: [bet] }, key), [
      'insufficient_funds',
      'round_in_progress',
      'seat_taken',
    ]);
    if (!round) return sleep(100);
    const model = { staked: isFree ? 0 : bet.amount, events: round.events };
    this.rounds.set(round.id, model);
    const isAbsent = this.random() < 0.05;

    while (!round.endedAt) {
      const isMine = round.seats.some(({ seat, mine }) => mine && seat === round.turn?.seat);
      if (this.random() < 0.02) {
        await this.command(
          this.operator,
          (operator) => operator.post(`/rounds/${round.id}/void`, { reason: 'Drill' }),
          ['round_over'],
        );
      } else if (isMine && !isAbsent) {
        const { action, cost } = this.pick(round.turn.options);
        const next = await this.command(this.player, (player) => player.act(round, action), [
          'insufficient_funds',
          'stale_step',
          'round_over',
        ]);
        if (next) Object.assign(model, { staked: model.staked + cost, events: next.events });
      } else {
        await sleep(100);
      }
      round = (await this.insist(this.player, (player) => player.get(`/rounds/${round.id}`))).body;
    }
    Object.assign(model, { paid: round.paid, seats: round.seats });
  }

  async live(isOver) {
    await this.transfer('deposit', 2000);
    while (!isOver()) {
      if (this.random() < 0.25)
        await this.transfer(this.pick(['deposit', 'withdraw']), this.pick([100, 700, 3000]));
      else await this.playRound();
    }
  }

  /** All that has been acknowledged by now must be in the backup. */
  noteBackup() {
    this.backedUp = {
      receipts: [...this.receipts],
      ids: [...this.rounds.keys(), ...this.transfers],
    };
  }

  /** The model starts again from the restored database, and the receipts of the lost time are given up. */
  async returnToBackup() {
    const rounds = await this.player.all('/rounds');
    const entries = await this.operator.entries(this.player.playerId);
    const transfers = entries.filter(({ roundId }) => !roundId);
    this.rounds = new Map(rounds.map((round) => [round.id, round]));
    this.transfers = new Set(transfers.map(({ id }) => id));
    this.funded = transfers.reduce((sum, { amount }) => sum + amount, 0);
    this.receipts = this.backedUp.receipts;
    const lost = this.backedUp.ids.filter((id) => !this.rounds.has(id) && !this.transfers.has(id));
    assert.deepEqual(lost, []);
  }

  get chipsUsed() {
    return [...this.rounds.values()]
      .flatMap(({ seats }) => seats)
      .filter(
        ({ mine, grantId, hands }) =>
          mine && grantId && !['push', 'void'].includes(hands[0].outcome),
      ).length;
  }

  get balance() {
    return [...this.rounds.values()].reduce(
      (sum, { staked, paid }) => sum - staked + paid,
      this.funded,
    );
  }
}

module.exports = { Gambler };
