// The API as its three kinds of caller use it. Every response is checked against the document.
const { randomUUID } = require('node:crypto');
const { setTimeout: sleep } = require('node:timers/promises');
const request = require('supertest');
const { checkResponse, checkSchema } = require('./contract');

function asText(response, done) {
  const chunks = [];
  response.on('data', (chunk) => chunks.push(chunk)).on('error', done);
  response.on('end', () => done(null, Buffer.concat(chunks).toString()));
}

class Client {
  /** A benchmark sets this, because another release does not follow this release's document. */
  static isUnchecked = false;

  constructor(url, credential, headers = {}) {
    Object.assign(this, { url, credential, headers });
  }

  /** The same caller on another server. */
  on(server) {
    return Object.assign(Object.create(this), { url: server.url });
  }

  async send(method, path, payload, headers = {}) {
    const all = { ...this.headers, ...headers };
    const pending = request(this.url)[method](path).set(all).buffer().parse(asText);
    if (this.credential) pending.set('Authorization', `Bearer ${this.credential}`);
    const { status, headers: got, body: text } = await pending.send(payload);
    const isJson = /[/+]json/.test(got['content-type'] ?? '');
    const response = { status, headers: got, text, body: isJson ? JSON.parse(text) : undefined };
    if (!Client.isUnchecked) checkResponse(method, path, response);
    return response;
  }

  get(path, query) {
    return this.send('get', query ? `${path}?${new URLSearchParams(query)}` : path);
  }

  post(path, payload, headers) {
    return this.send('post', path, payload, headers);
  }

  put(path, payload) {
    return this.send('put', path, payload);
  }

  patch(path, payload) {
    return this.send('patch', path, payload);
  }

  /** Every item of a list. */
  async all(path, query = {}) {
    const { items, nextCursor } = await this.read(path, { limit: 200, ...query });
    return nextCursor
      ? [...items, ...(await this.all(path, { ...query, cursor: nextCursor }))]
      : items;
  }

  /** The body of a GET that must succeed. */
  async read(path, query) {
    return ok(await this.get(path, query));
  }
}

function ok({ status, body, text }) {
  if (status >= 300) throw new Error(`expected success, got ${status} ${text}`);
  return body ?? text;
}

const keyHeader = (key = randomUUID()) => ({ 'Idempotency-Key': key });
const walletPath = (playerId, currency) => `/wallets/${encodeURIComponent(playerId)}/${currency}`;

class Operator extends Client {
  /** A partner's key as it acts for one operator. */
  at(name) {
    return Object.assign(new Operator(this.url, this.credential, { 'Ventuno-Operator': name }), {
      name,
    });
  }

  async createTable(fields) {
    const defaults = {
      id: randomUUID(),
      gameId: 'six-deck',
      currency: 'EUR',
      minBet: 100,
      maxBet: 10_000,
    };
    return ok(await this.post('/tables', { ...defaults, ...fields }));
  }

  deposit(playerId, amount, { currency = 'EUR', key } = {}) {
    return this.post(`${walletPath(playerId, currency)}/deposits`, { amount }, keyHeader(key));
  }

  withdraw(playerId, amount, { currency = 'EUR', key } = {}) {
    return this.post(`${walletPath(playerId, currency)}/withdrawals`, { amount }, keyHeader(key));
  }

  /** By default the operator's own kind, with no end. */
  exclude(playerId, fields) {
    const path = `/players/${encodeURIComponent(playerId)}/exclusions`;
    return this.post(path, { kind: 'operator', reason: 'Asked for', ...fields });
  }

  /** By default one chip of 500, for a day. */
  grant(playerIds, terms, key) {
    const expiresAt = new Date(Date.now() + 86_400_000).toISOString();
    const defaults = { currency: 'EUR', amount: 500, count: 1, expiresAt, reason: 'A gift' };
    return this.post('/grants', { playerIds, ...defaults, ...terms }, keyHeader(key));
  }

  wallet(playerId, currency = 'EUR') {
    return this.read(walletPath(playerId, currency));
  }

  /** Oldest first. */
  async entries(playerId, currency = 'EUR') {
    return (await this.all(`${walletPath(playerId, currency)}/entries`)).reverse();
  }

  /** Funds a player and opens a session. */
  async seat(table, { playerId = randomUUID(), balance = 10_000, ...more } = {}) {
    if (balance > 0) ok(await this.deposit(playerId, balance, table));
    const session = ok(await this.post('/sessions', { playerId, tableId: table.id, ...more }));
    return Object.assign(new Player(this.url, session.token), { playerId, session });
  }

  replay(roundId) {
    return this.read(`/audit/rounds/${roundId}/replay`);
  }

  /** The checkpoint, once every round that has ended is under it. */
  sealed() {
    return eventually(async () => {
      // Only a server in this process can be told to seal at once.
      await this.runJob?.('sealing').catch(() => undefined);
      const ended = (await this.all('/audit/rounds')).filter((round) => round.endedAt);
      const checkpoint = await this.read('/audit/checkpoint');
      return checkpoint.size === ended.length && checkpoint;
    });
  }
}

const lastOption = (turn) =>
  turn.options.some(({ action }) => action === 'decline') ? 'decline' : 'stand';

class Player extends Client {
  /** Takes an amount, or the whole body. */
  bet(bet = 100, key) {
    return this.post(
      '/rounds',
      typeof bet === 'number' ? { bets: [{ amount: bet }] } : bet,
      keyHeader(key),
    );
  }

  act(round, action, step = round.turn.step) {
    return this.post(`/rounds/${round.id}/actions`, { action, step });
  }

  /** Plays a solo round to its end, by default declining and standing. */
  async finish(round, choose = lastOption) {
    return round.turn
      ? this.finish(ok(await this.act(round, choose(round.turn, round))), choose)
      : round;
  }

  async play(bet, choose) {
    return this.finish(ok(await this.bet(bet)), choose);
  }

  /** Collects the stream's rounds and sessions as they come. `ended` resolves when the server closes it. */
  async stream(events) {
    const abort = new AbortController();
    const headers = { Authorization: `Bearer ${this.credential}` };
    const response = await fetch(
      `${this.url}/sessions/current/stream${events ? `?events=${events}` : ''}`,
      {
        headers,
        signal: abort.signal,
      },
    );
    const stream = { response, text: '', rounds: [], sessions: [], close: () => abort.abort() };
    const read = async () => {
      let taken = 0;
      for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
        stream.text += chunk;
        const messages = [...stream.text.matchAll(/event: (.*)\ndata: (.*)\n\n/g)];
        for (const [, name, json] of messages.slice(taken))
          stream[`${name}s`].push(JSON.parse(json));
        taken = messages.length;
      }
    };
    stream.ended = read()
      .catch(() => undefined)
      .then(() => {
        for (const round of stream.rounds) checkSchema('Round', round);
        for (const session of stream.sessions) checkSchema('Session', session);
      });
    return stream;
  }
}

/** Asks until the answer is truthy. */
async function eventually(ask, seconds = 30) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`still not so after ${seconds} s: ${ask}`);
}

/** `'409 stale_step'`, or just the status of a success. */
const verdict = ({ status, body }) => (status < 300 ? String(status) : `${status} ${body.code}`);

module.exports = { Client, Operator, Player, ok, eventually, verdict, keyHeader, lastOption };
