import { codeOf, nullOn, VentunoError } from './errors';
import { type Http, type HttpRequest, pause } from './http';
import { isMine, isSessionBehind, withoutRound, withSession } from './received';
import { withRetries } from './retries';
import type { ConnectionStatus, EndReason, Store } from './store';
import type { Round, Session } from './types';

const MAX_PAUSE_MS = 5000;
/** The stream sends rounds and sessions separately, so what seems missing often arrives soon. */
const GRACE_MS = 700;
const LEAVE_TIMEOUT_MS = 4000;

export const SESSION_PATH = 'sessions/current';
export const roundPath = (roundId: string): string => `rounds/${encodeURIComponent(roundId)}`;

const page = (): Document | null => (typeof document === 'undefined' ? null : document);

/** Keeps the store up to date: it sends requests, follows the stream, and reads what was missed. */
export class Connection {
  private readonly ending = new AbortController();
  private following?: AbortController;
  private streamStatus: ConnectionStatus = 'connecting';
  private readonly delayed = new Set<HttpRequest>();
  private isReadingMissed = false;
  private isLeaving = false;
  private usedAt = Date.now();
  private readonly idleMs: number;
  private skewMs: number;

  constructor(
    private readonly http: Http,
    private readonly store: Store,
    private readonly onRound: (round: Round) => void,
  ) {
    const { now, expiresAt } = store.state.session;
    this.skewMs = Date.parse(now) - Date.now();
    this.idleMs = Date.parse(expiresAt) - Date.parse(now);
  }

  /** It aborts when the client stops. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  now(): number {
    return Date.now() + this.skewMs;
  }

  /** Reads the open round and the last result, and follows the table from then on. */
  async start(): Promise<void> {
    const { lastRoundId, openRoundId } = this.store.state.session;
    await Promise.all([lastRoundId, openRoundId].flatMap((id) => (id ? this.readRound(id) : [])));
    const { signal } = this;
    this.store.stateListeners.add(() => void this.readMissed());
    this.store.stateListeners.add(() => this.followIfNeeded());
    page()?.addEventListener('visibilitychange', () => this.followIfNeeded(), { signal });
    // An operator's wallet does not report deposits, so ask when the player may have made one.
    page()?.defaultView?.addEventListener('focus', () => void this.catchUp(), { signal });
    this.followIfNeeded();
  }

  private async send<Data>(request: HttpRequest, isOver?: () => boolean): Promise<Data> {
    const { signal } = this;
    const onDelay = () => {
      this.delayed.add(request);
      this.showStatus();
    };
    this.throwIfEnded();
    try {
      return await withRetries(() => this.http.send(request, signal), { signal, isOver, onDelay });
    } catch (error) {
      this.throwIfEnded((error as VentunoError).mayHaveSucceeded);
      this.endIfRejected(error);
      throw error;
    } finally {
      this.delayed.delete(request);
      this.showStatus();
    }
  }

  /** Sends a request that the player asked for, which shows that the session is in use. */
  request<Data>(request: HttpRequest, isOver?: () => boolean): Promise<Data> {
    this.usedAt = Date.now();
    return this.send(request, isOver);
  }

  /** Every request keeps the session alive, so this is never called on a repeating timer. */
  async readSession(): Promise<void> {
    const session = await this.send<Session>({ path: SESSION_PATH });
    this.skewMs = Date.parse(session.now) - Date.now();
    this.receiveSession(session);
  }

  async refresh(): Promise<void> {
    this.usedAt = Date.now();
    await Promise.all([this.readSession(), ...this.readOpenRounds()]);
  }

  /** Refreshes in the background. A failure is ignored, because the stream brings the same data. */
  catchUp(): Promise<void> {
    return this.refresh().catch(() => undefined);
  }

  /** The player can always leave, even when the server cannot be reached. */
  async leave(): Promise<void> {
    this.isLeaving = true;
    const request = { method: 'DELETE', path: SESSION_PATH, timeoutMs: LEAVE_TIMEOUT_MS } as const;
    this.end(
      await this.http.send(request).then(
        () => 'left' as const,
        (error: unknown) => (codeOf(error) === 'session_expired' ? 'left' : 'left_unconfirmed'),
      ),
    );
  }

  end(endReason: EndReason): void {
    // The stream may tell of the session's end before the reply to leaving does.
    if (this.signal.aborted || (this.isLeaving && endReason === 'session_expired')) return;
    this.ending.abort();
    this.following?.abort();
    this.store.update({ endReason, connection: 'closed', moves: [] });
  }

  throwIfEnded(mayHaveSucceeded = false): void {
    const { endReason } = this.store.state;
    if (!endReason) return;
    const error =
      endReason === 'session_expired' || endReason === 'unauthenticated'
        ? new VentunoError(endReason, 'The session has ended.')
        : new VentunoError('closed', 'The client is closed.');
    throw Object.assign(error, { mayHaveSucceeded });
  }

  private endIfRejected(error: unknown): void {
    const code = codeOf(error);
    if (code === 'unauthenticated' || code === 'session_expired') this.end(code);
  }

  private showStatus(streamStatus = this.streamStatus): void {
    this.streamStatus = streamStatus;
    if (this.signal.aborted) return;
    this.store.update({ connection: this.delayed.size > 0 ? 'offline' : streamStatus });
  }

  private receiveSession(session: Session): void {
    this.store.update({ received: withSession(this.store.contents.received, session) });
    if (session.endedAt) this.end('session_expired');
  }

  private async readRound(roundId: string): Promise<void> {
    const round = await this.send<Round>({ path: roundPath(roundId) }).catch(nullOn('not_found'));
    // An animation takes `balanceSource` to show which payouts are included, and a past round's balance may include later rounds.
    if (round) this.onRound({ ...round, balance: null, balanceVersion: null });
    else this.store.update({ received: withoutRound(this.store.contents.received, roundId) });
  }

  private readOpenRounds(): Promise<void>[] {
    return this.store.state.rounds.flatMap(({ id, endedAt }) =>
      endedAt ? [] : this.readRound(id),
    );
  }

  /** Keeps reading the rounds or the session that the client has missed, until they arrive. */
  private async readMissed(): Promise<void> {
    const isMissing = () => {
      const { state } = this.store;
      return !state.endReason && (state.missingRoundIds.length > 0 || isSessionBehind(state));
    };
    if (this.isReadingMissed) return;
    this.isReadingMissed = true;
    for (let ms = GRACE_MS; isMissing(); ms = Math.min(2 * ms, MAX_PAUSE_MS)) {
      await pause(ms, this.signal);
      const ids = this.store.state.missingRoundIds;
      if (ids.length > 0) await Promise.allSettled(ids.map((id) => this.readRound(id)));
      else if (isMissing()) await this.readSession().catch(() => undefined);
    }
    this.isReadingMissed = false;
  }

  /**
   * A browser has six connections to a host over HTTP/1.1, so hidden tabs must not hold them. But in a
   * shared round only the stream tells that the player's turn has come, and the round's timers bound that time.
   */
  private followIfNeeded(): void {
    const { session, rounds } = this.store.state;
    const isInSharedRound =
      session.table.mode === 'shared' && rounds.some((round) => isMine(round) && !round.endedAt);
    if (this.signal.aborted || (page()?.hidden && !isInSharedRound)) {
      this.following?.abort();
      this.showStatus('paused');
      return;
    }
    if (this.following?.signal.aborted === false) return;
    this.following = new AbortController();
    this.usedAt = Date.now();
    void this.follow(this.following.signal);
  }

  private async follow(signal: AbortSignal): Promise<void> {
    let failures = 0;
    const open = () => {
      failures = 0;
      this.showStatus('online');
      // A new stream does not repeat the ends that were missed.
      void Promise.allSettled(this.readOpenRounds());
    };
    const message = (name: string | undefined, data: unknown) => {
      const { rounds } = this.store.state;
      if (name === 'round') this.onRound(data as Round);
      // The player may be playing through another client.
      if (name === 'round' && isMine(data as Round) && this.store.state.rounds !== rounds)
        this.usedAt = Date.now();
      if (name === 'session') this.receiveSession(data as Session);
    };
    const isWanted = () => !signal.aborted;
    this.showStatus('connecting');
    for (; isWanted(); failures++) {
      await this.http
        .stream(`${SESSION_PATH}/stream?events=round,session`, signal, { open, message })
        .catch((error: unknown) => this.endIfRejected(error));
      // Reconnecting counts as activity, and must not keep alive a session that nobody is using.
      if (isWanted() && Date.now() - this.usedAt > this.idleMs) this.end('session_expired');
      if (isWanted()) this.showStatus(failures > 0 ? 'offline' : 'connecting');
      await pause(Math.min(MAX_PAUSE_MS, 250 * 2 ** failures) * (0.5 + Math.random() / 2), signal);
    }
  }
}
