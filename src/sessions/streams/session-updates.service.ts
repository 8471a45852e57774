import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { KeyedQueue, Refusal, secondsBetween } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { RestoreGuard } from '../../infra/db';
import { SelfCheck } from '../../infra/integrity';
import { Scheduler } from '../../infra/jobs';
import { RECENT_SECONDS } from '../../wallet';
import { SessionStateService } from '../session-state.service';
import type { SessionView } from '../session.dto';
import type { Stream } from './stream';
import type { SessionVersion } from './versions.repository';

const MAX_MISSES_AT_END = 3;

/** What a stream was last sent of its session. */
interface StreamState {
  version?: string;
  etag?: string;
  /** When the session must be read again whatever its version, by `performance.now()`. */
  staleAt: number;
  isBusy: boolean;
  /** Reads in a row that failed, or got no balance. */
  misses: number;
}

/** Sends streams their sessions. */
@Injectable()
export class SessionUpdatesService {
  private readonly sent = new WeakMap<Stream, StreamState>();
  /** Closing all play changes every session at once, which must not fill the pool. */
  private readonly reads = new KeyedQueue({
    each: 24,
    inAll: 32,
    maxWaiting: 4096,
    maxWaitMs: 10_000,
  });

  constructor(
    private readonly guard: RestoreGuard,
    private readonly states: SessionStateService,
    private readonly scheduler: Scheduler,
    private readonly selfCheck: SelfCheck,
    private readonly keyring: Keyring,
  ) {}

  /** Sends the session if it has changed since the stream last got it. */
  refresh(stream: Stream, session: SessionVersion): void {
    const { selfCheck, keyring, guard } = this;
    const version = `${session.version} ${selfCheck.hasPassed} ${keyring.epoch} ${guard.generations.generation}`;
    const sent = this.sent.get(stream) ?? { staleAt: 0, isBusy: false, misses: 0 };
    this.sent.set(stream, sent);
    if (sent.isBusy || (version === sent.version && performance.now() < sent.staleAt)) return;
    Object.assign(sent, { version, isBusy: true });
    void this.scheduler.detach('sending a session', this.send(stream, session, sent));
  }

  /** The version is older than the view, so the next poll sees any change in between. */
  private async send(stream: Stream, { isLive }: SessionVersion, sent: StreamState): Promise<void> {
    const { operatorId, sessionId } = stream.caller;
    let [freshSeconds, isSent] = [Infinity, false];
    try {
      const state = await this.reads.run(operatorId, () =>
        this.states.prepare(operatorId, sessionId, '/streams'),
      );
      // A stream often opens as the player returns from the cashier, so its first event asks the wallet.
      const recent = sent.etag === undefined ? null : state.row.recentBalance;
      const view = await this.states.buildView(state, recent);
      const etag = etagOf(view);
      // The client may have had another balance in a reply meanwhile, so each new answer of a wallet is sent.
      const isNewAnswer = view.externalWallet && !recent && view.balance !== null;
      if (isNewAnswer || etag !== sent.etag) stream.show('session', view);
      [sent.etag, isSent] = [etag, true];
      sent.misses = view.balance === null ? sent.misses + 1 : 0;
      const balanceAge = recent ? (Date.parse(view.now) - recent.answeredAt) / 1000 : 0;
      freshSeconds = Math.min(
        secondsUnchanged(view),
        state.row.walletInUse ? RECENT_SECONDS - balanceAge : Infinity,
      );
    } catch (error) {
      sent.misses += 1;
      if (!(error instanceof Refusal)) throw error;
    } finally {
      if (sent.misses > 0) freshSeconds = Math.min(freshSeconds, 2 ** sent.misses, RECENT_SECONDS);
      Object.assign(sent, { staleAt: performance.now() + freshSeconds * 1000, isBusy: false });
      if (!isLive && (isSent || sent.misses > MAX_MISSES_AT_END)) stream.end();
    }
  }
}

/** It leaves out what changes with every second or request. */
const etagOf = (view: SessionView): string =>
  hash(
    'sha256',
    JSON.stringify({ ...view, now: 0, balanceVersion: 0, secondsPlayed: 0, expiresAt: 0 }),
  );

/** Until the clock alone changes it. */
function secondsUnchanged(view: SessionView): number {
  const { now, betting, ownExclusion, tightestLimit, realityCheckDueAt, freeChips, heldSeats } =
    view;
  const changes = [
    betting.until,
    ownExclusion?.until,
    tightestLimit?.resetsAt,
    realityCheckDueAt,
    freeChips[0]?.expiresAt,
    heldSeats[0]?.until,
  ];
  return Math.min(...changes.flatMap((at) => (at && at > now ? secondsBetween(now, at) : [])));
}
