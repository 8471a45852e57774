import type { Client, ClientOptions } from './client';
import { Connection, roundPath, SESSION_PATH } from './connection';
import { VentunoError } from './errors';
import { Http, pause } from './http';
import { Moves } from './moves';
import { Receipts } from './receipts';
import { isMine, startWith, withoutRound, withRound } from './received';
import { withRetries } from './retries';
import { Seeds } from './seeds';
import { Store } from './store';
import type { Round, RoundEvent, Session } from './types';
import { type Verification, verifyRound } from './verification';

/** Every server knows of a new verifier key within this time. */
const NEW_KEY_MS = 1500;

/** Newer versions of Node have a `localStorage` too, which warns when it is used. */
const browserStorage = () => (typeof document === 'undefined' ? null : localStorage);

/** Reads the session, resumes its open round, and follows the table until the client is closed. */
export async function connect(options: ClientOptions): Promise<Client> {
  const http = new Http(options);
  const session = await withRetries(() => http.send<Session>({ path: SESSION_PATH }), {
    signal: new AbortController().signal,
  });
  const getStorage = () => (options.storage === undefined ? browserStorage() : options.storage);
  const seeds = new Seeds(getStorage, session.id);
  const store = new Store({
    received: startWith(session),
    moves: [],
    connection: 'connecting',
    endReason: null,
    clientSeed: seeds.current,
    verification: null,
    failedRoundId: null,
  });
  const receipts = new Receipts(getStorage, () => store.state.session);
  const connection = new Connection(http, store, receive);
  const moves = new Moves(store, connection, seeds, receive);

  function verify(round: Round): Verification {
    if (!round.endedAt) throw new VentunoError('round_in_progress', 'The round has not ended.');
    const sandbox = options.allowSandbox === true && session.sandbox;
    return verifyRound(round, { table: store.state.session.table, sandbox }, seeds, receipts);
  }

  /** Every copy of a round passes through here, whether it is a reply or from the stream. */
  function receive(copy: Round, isKeyFresh = false): void {
    seeds.recognize(copy);
    const receipt = receipts.keep(copy, isKeyFresh);
    if (receipt === 'unknown_key') void receiveWithFreshKey(copy);
    const { contents } = store;
    // The server sends a round without seats if its stored events are damaged.
    const received =
      copy.seats.length === 0
        ? withoutRound(contents.received, copy.id)
        : withRound(contents.received, copy);
    const ended = received.rounds.filter((round) => isMine(round) && round.endedAt);
    const round = ended.find(({ id }) => id === copy.id);
    const verification = round ? verify(round) : null;
    const hasFailed = receipt === 'failed' || verification?.verdict === 'failed';
    store.update({
      received,
      clientSeed: seeds.current,
      verification: round === ended.at(-1) ? verification : contents.verification,
      failedRoundId: hasFailed ? copy.id : contents.failedRoundId,
    });
  }

  async function receiveWithFreshKey(copy: Round): Promise<void> {
    await pause(NEW_KEY_MS, connection.signal);
    await connection.readSession().catch(() => undefined);
    receive(copy, true);
  }

  await connection.start().catch((error: unknown) => {
    connection.end('closed');
    throw error;
  });

  return {
    get state() {
      return store.state;
    },
    subscribe(listener) {
      const subscription = listener.bind(undefined);
      store.stateListeners.add(subscription);
      listener(store.state);
      return () => void store.stateListeners.delete(subscription);
    },
    on(type, listener) {
      const subscription = (event: RoundEvent, round: Round) => {
        if (type === '*' || type === event.type) listener(event as never, round);
      };
      store.eventListeners.add(subscription);
      return () => void store.eventListeners.delete(subscription);
    },
    bet: (bets) => moves.bet([typeof bets === 'object' ? bets : { amount: bets }].flat()),
    act: (action) => moves.act(action),
    setClientSeed(seed) {
      seeds.choose(seed);
      store.update({ clientSeed: seed });
    },
    async confirmRealityCheck() {
      await connection.request({ method: 'POST', path: `${SESSION_PATH}/reality-check` });
      await connection.readSession();
    },
    refresh: () => connection.refresh(),
    now: () => connection.now(),
    getAnalysis: () =>
      connection.request({ path: `games/${encodeURIComponent(session.table.gameId)}/analysis` }),
    listRounds({ limit, cursor } = {}) {
      const query = new URLSearchParams({ tableId: session.table.id });
      if (limit !== undefined) query.set('limit', String(limit));
      if (cursor) query.set('cursor', cursor);
      return connection.request({ path: `rounds?${query.toString()}` });
    },
    verify,
    getReceipts: () => receipts.toFile(),
    getEvidence: async (roundId) => ({
      round: await connection.request({ path: `${roundPath(roundId)}/evidence`, isText: true }),
      receipts: receipts.toFile(roundId),
      verifierKey: store.state.session.verifierKey,
    }),
    leave: () => connection.leave(),
    close: () => connection.end('closed'),
  };
}
