import { Injectable } from '@nestjs/common';
import { KeyedQueue, Refusal, secondsBetween } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { SelfCheck } from '../../infra/integrity';
import { Scheduler } from '../../infra/jobs';
import { SessionStateRepository, type SessionVersion } from '../session-state.repository';
import { SessionStateService } from '../session-state.service';
import type { SessionView } from '../session.dto';
import type { Stream } from './stream';

/** An operator's wallet does not say when its balance changes, so it is asked this often. */
const ASK_WALLET_SECONDS = 15;
const MAX_MISSES_AT_END = 3;

/** What a stream was last sent of its session. */
interface StreamState {
  version?: string;
  /** The view as text, without what changes with every second or request. */
  etag?: string;
  /** When the session must be read again whatever its version, by `performance.now()`. */
  staleAt: number;
  isBusy: boolean;
  /** Reads in a row that failed, or got no balance. */
  misses: number;
}

/** Sends streams their sessions. One round trip finds the sessions that have changed, and only those are read. */
@Injectable()
export class SessionUpdatesService {
  private readonly sent = new WeakMap<Stream, StreamState>();
  /** Closing all play changes every session at once, which must not fill the pool. */
  private readonly reads = new KeyedQueue({
    each: 12,
    inAll: 16,
    maxWaiting: 4096,
    maxWaitMs: 10_000,
  });

  constructor(
    private readonly rows: SessionStateRepository,
    private readonly states: SessionStateService,
    private readonly scheduler: Scheduler,
    private readonly selfCheck: SelfCheck,
    private readonly keyring: Keyring,
  ) {}

  async refresh(streams: readonly Stream[]): Promise<void> {
    const versions = await this.rows.findVersions(streams.map(({ caller }) => caller));
    const byId = new Map(versions.map((each) => [each.id, each]));
    for (const stream of streams) {
      const session = byId.get(stream.caller.sessionId);
      const version = `${session?.version ?? ''} ${this.selfCheck.hasPassed} ${this.keyring.epoch}`;
      const sent = this.sent.get(stream) ?? { staleAt: 0, isBusy: false, misses: 0 };
      this.sent.set(stream, sent);
      if (!session) stream.end();
      else if (!sent.isBusy && (version !== sent.version || performance.now() >= sent.staleAt))
        void this.scheduler.detach(
          'sending a session',
          this.send(stream, { ...session, version }, sent),
        );
    }
  }

  /** The version is older than the view, so the next poll sees any change in between. */
  private async send(
    stream: Stream,
    { version, isLive, isOutside }: SessionVersion,
    sent: StreamState,
  ): Promise<void> {
    const { operatorId, sessionId } = stream.caller;
    Object.assign(sent, { version, isBusy: true });
    let [freshSeconds, isSent] = [Infinity, false];
    try {
      const state = await this.reads.run(operatorId, () =>
        this.states.prepare(operatorId, sessionId, '/streams'),
      );
      const view = await this.states.buildView(state);
      const etag = JSON.stringify({ ...view, now: 0, secondsPlayed: 0, expiresAt: 0 });
      if (etag !== sent.etag) stream.show('session', view);
      [sent.etag, isSent] = [etag, true];
      sent.misses = view.balance === null ? sent.misses + 1 : 0;
      freshSeconds = Math.min(secondsUnchanged(view), isOutside ? ASK_WALLET_SECONDS : Infinity);
    } catch (error) {
      sent.misses += 1;
      if (!(error instanceof Refusal)) throw error;
    } finally {
      if (sent.misses > 0)
        freshSeconds = Math.min(freshSeconds, 2 ** sent.misses, ASK_WALLET_SECONDS);
      Object.assign(sent, { staleAt: performance.now() + freshSeconds * 1000, isBusy: false });
      if (!isLive && (isSent || sent.misses > MAX_MISSES_AT_END)) stream.end();
    }
  }
}

/** Until the clock alone changes it. */
function secondsUnchanged(view: SessionView): number {
  const { now, betting, tightestLimit, realityCheckDueAt } = view;
  const changes = [betting.until, tightestLimit?.resetsAt, realityCheckDueAt];
  return Math.min(...changes.flatMap((at) => (at && at > now ? secondsBetween(now, at) : [])));
}
