import { Injectable } from '@nestjs/common';
import { KeyedQueue, Refusal, secondsBetween } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { SelfCheck } from '../../infra/integrity';
import { Scheduler } from '../../infra/jobs';
import type { SessionView } from '../session.dto';
import { type Pulse, StandingRepository } from '../standing.repository';
import { StandingService } from '../standing.service';
import type { Stream } from './stream';

/** An operator's wallet does not say when its balance changes, so it is asked this often. */
const ASK_WALLET_SECONDS = 15;
const MAX_MISSES_AT_END = 3;

/** What a stream has been told. */
interface Told {
  pulse?: string;
  /** The view, without what moves with every second or request. */
  gist?: string;
  /** When it must be read again whatever its pulse, by `performance.now()`. */
  staleAt: number;
  isBusy: boolean;
  /** Reads in a row that failed, or got no balance. */
  misses: number;
}

/** Tells streams of their sessions. One round trip finds those that have changed, and only those are read. */
@Injectable()
export class SessionUpdatesService {
  private readonly told = new WeakMap<Stream, Told>();
  /** Closing all play changes every session at once, which must not fill the pool. */
  private readonly reads = new KeyedQueue({
    each: 12,
    inAll: 16,
    maxWaiting: 4096,
    maxWaitMs: 10_000,
  });

  constructor(
    private readonly pulses: StandingRepository,
    private readonly standings: StandingService,
    private readonly scheduler: Scheduler,
    private readonly selfCheck: SelfCheck,
    private readonly keyring: Keyring,
  ) {}

  async refresh(streams: readonly Stream[]): Promise<boolean> {
    if (streams.length === 0) return false;
    const callers = streams.map(({ caller }) => caller);
    const pulses = new Map((await this.pulses.pulsesOf(callers)).map((each) => [each.id, each]));
    for (const stream of streams) {
      const read = pulses.get(stream.caller.sessionId);
      const pulse = read && {
        ...read,
        pulse: `${read.pulse} ${this.selfCheck.hasPassed} ${this.keyring.epoch}`,
      };
      const told = this.told.get(stream) ?? { staleAt: 0, isBusy: false, misses: 0 };
      this.told.set(stream, told);
      if (!pulse) stream.end();
      else if (!told.isBusy && (pulse.pulse !== told.pulse || performance.now() >= told.staleAt))
        void this.scheduler.detach('telling of a session', this.tell(stream, pulse, told));
    }
    return false;
  }

  /** The pulse is older than the view, so a change in between is seen by the next poll. */
  private async tell(
    stream: Stream,
    { pulse, isLive, isOutside }: Pulse,
    told: Told,
  ): Promise<void> {
    const { operatorId, sessionId } = stream.caller;
    Object.assign(told, { pulse, isBusy: true });
    let [freshSeconds, isTold] = [Infinity, false];
    try {
      const read = await this.reads.run(operatorId, () =>
        this.standings.read(operatorId, sessionId, '/streams'),
      );
      const view = await this.standings.viewOf(read);
      const gist = JSON.stringify({ ...view, now: 0, secondsPlayed: 0, expiresAt: 0 });
      if (gist !== told.gist) stream.show('session', view);
      [told.gist, isTold] = [gist, true];
      told.misses = view.balance === null ? told.misses + 1 : 0;
      freshSeconds = Math.min(secondsUnchanged(view), isOutside ? ASK_WALLET_SECONDS : Infinity);
    } catch (error) {
      told.misses += 1;
      if (!(error instanceof Refusal)) throw error;
    } finally {
      if (told.misses > 0)
        freshSeconds = Math.min(freshSeconds, 2 ** told.misses, ASK_WALLET_SECONDS);
      Object.assign(told, { staleAt: performance.now() + freshSeconds * 1000, isBusy: false });
      if (!isLive && (isTold || told.misses > MAX_MISSES_AT_END)) stream.end();
    }
  }
}

/** Until the clock alone changes it. */
function secondsUnchanged(view: SessionView): number {
  const { now, betting, tightestLimit, realityCheckDueAt } = view;
  const changes = [betting.until, tightestLimit?.resetsAt, realityCheckDueAt];
  return Math.min(...changes.flatMap((at) => (at && at > now ? secondsBetween(now, at) : [])));
}
