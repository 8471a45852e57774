import { Injectable } from '@nestjs/common';
import { Background } from '../../platform/background';
import { Refusal } from '../../platform/refusal';
import { secondsBetween } from '../../platform/time';
import { Turns } from '../../platform/turns';
import type { SessionView } from '../session.dto';
import { type Pulse, StandingRepository } from '../standing.repository';
import { StandingService } from '../standing.service';
import type { Stream } from './stream';

/** An operator's wallet does not say when its balance changes, so it is asked this often. */
const ASK_WALLET_SECONDS = 15;
const RETRY_SECONDS = 2;

/** What a stream has been told. */
interface Told {
  pulse?: string;
  /** The view, without what moves with every second or request. */
  gist?: string;
  /** When it must be read again whatever its pulse, by `performance.now()`. */
  staleAt: number;
  isBusy: boolean;
}

/** Tells streams of their sessions. One query finds those that have changed, and only those are read. */
@Injectable()
export class SessionFeedService {
  private readonly told = new WeakMap<Stream, Told>();
  /** A read may wait for the operator's wallet, which must not hold up the other operators. */
  private readonly reads = new Turns({ each: 16, inAll: 64, maxWaiting: 4096, maxWaitMs: 10_000 });

  constructor(
    private readonly pulses: StandingRepository,
    private readonly standings: StandingService,
    private readonly background: Background,
  ) {}

  async refresh(streams: readonly Stream[]): Promise<boolean> {
    if (streams.length === 0) return false;
    const ids = new Set(streams.map(({ caller }) => caller.sessionId));
    const pulses = new Map((await this.pulses.pulsesOf([...ids])).map((each) => [each.id, each]));
    for (const stream of streams) {
      const pulse = pulses.get(stream.caller.sessionId);
      const told = this.told.get(stream) ?? { staleAt: 0, isBusy: false };
      this.told.set(stream, told);
      if (!pulse) stream.end();
      else if (!told.isBusy && (pulse.pulse !== told.pulse || performance.now() >= told.staleAt))
        void this.background.detach('telling of a session', this.tell(stream, pulse, told));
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
    let freshSeconds = RETRY_SECONDS;
    try {
      const view = await this.reads.run(operatorId, () => this.standings.of(operatorId, sessionId));
      const gist = JSON.stringify({ ...view, now: 0, secondsPlayed: 0, expiresAt: 0 });
      if (gist !== told.gist) stream.show('session', view);
      told.gist = gist;
      freshSeconds = secondsFresh(view, isOutside);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    } finally {
      Object.assign(told, { staleAt: performance.now() + freshSeconds * 1000, isBusy: false });
      if (!isLive) stream.end();
    }
  }
}

/** Until the clock alone changes it, or its balance may have changed unseen. */
function secondsFresh(view: SessionView, isOutside: boolean): number {
  const { now, betting, nextBetAt, realityCheckDueAt, balance } = view;
  const changes = [betting.until, betting.limit?.resetsAt, nextBetAt, realityCheckDueAt].flatMap(
    (at) => (at && at > now ? secondsBetween(now, at) : []),
  );
  if (isOutside) changes.push(balance === null ? RETRY_SECONDS : ASK_WALLET_SECONDS);
  return Math.min(...changes);
}
