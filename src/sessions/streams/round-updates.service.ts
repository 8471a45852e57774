import { Injectable } from '@nestjs/common';
import { Database, runBisecting } from '../../infra/db';
import {
  type CommittedCommand,
  instanceKeyOf,
  ReceiptsService,
  unpack,
  ViewsService,
} from '../../rounds';
import { WalletsService } from '../../wallet';
import type { Stream } from './stream';
import { findFunds, findRoundUpdates, type Followed } from './streams.repository';

const ROUNDS_A_POLL = 8;

/** Brings streams up to date from the database, in two round trips however many there are. */
@Injectable()
export class RoundUpdatesService {
  constructor(
    private readonly database: Database,
    private readonly views: ViewsService,
    private readonly wallets: WalletsService,
    private readonly receipts: ReceiptsService,
  ) {}

  /** Says whether some are still behind. */
  async refresh(streams: readonly Stream[]): Promise<boolean> {
    let due = streams.filter((stream) => stream.wants('round'));
    for (let rounds = 0; rounds < ROUNDS_A_POLL && due.length > 0; rounds++)
      due = await this.showUpdates(due);
    return due.length > 0;
  }

  /** Shows a player's own command at once. A poll is then needed only for what other players and servers did. */
  push(stream: Stream, { view, version, nextRoundId }: CommittedCommand): void {
    if (!stream.wants('round') || !stream.isBehind(view.id, version)) return;
    stream.showRound(view);
    stream.follow(view.endedAt ? nextRoundId : view.id, version);
  }

  /** Gives those whose round has ended, for which another may already be waiting. */
  private async showUpdates(streams: readonly Stream[]): Promise<Stream[]> {
    const moved = await runBisecting(
      followedBy(streams),
      (followed) => this.read(followed),
      ({ roundId }, error) => this.views.report(roundId, error),
    );
    const byRound = new Map(moved.map((each) => [each.update.followedId, each]));
    const behind = streams.flatMap((stream) => {
      const { update, round, rules = null, receipt } = byRound.get(stream.roundId) ?? {};
      if (!update || !stream.isBehind(update.followedId, update.version)) return [];
      if (round) return { stream, update, round, rules, receipt };
      // Its round has yet to open, or its seed was replaced and it never will.
      stream.follow(update.presentId, update.isIdle ? update.version : 0);
      return [];
    });
    if (behind.length === 0) return [];

    const funds = await findFunds(
      this.database,
      behind.map(({ stream, round }) => ({ ...stream.caller, roundId: round.id })),
    );
    for (const [index, { stream, update, round, rules, receipt }] of behind.entries()) {
      const wallet = funds[index];
      if (!wallet || !stream.isBehind(round.id, update.version)) continue;
      const { owed } = wallet;
      // Asking an operator's wallet for every viewer on every card would flood it.
      const balances = this.wallets.getProvider(round.walletId).knownBalance(wallet);
      const view = this.views.build(round, rules, stream.caller.playerId, { ...balances, owed });
      stream.showRound({ ...view, receipt });
      // Each round names the next, so none is missed, however quickly it begins and ends.
      if (round.endedAt) stream.follow(round.nextRoundId, 0);
      else stream.follow(round.id, update.version);
    }
    return behind.flatMap(({ stream, round }) => (round.endedAt ? stream : []));
  }

  /** Sends a stream its last round again when what is owed in it has changed. */
  async refreshOwed(streams: readonly Stream[]): Promise<void> {
    const owing = streams.flatMap((stream) => (stream.owing ? { stream, view: stream.owing } : []));

    const funds = await findFunds(
      this.database,
      owing.map(({ stream, view }) => ({ ...stream.caller, roundId: view.id })),
    );
    for (const [index, { stream, view }] of owing.entries()) {
      const owed = funds[index]?.owed ?? view.owed;
      if (owed !== view.owed && stream.owing === view) stream.showRound({ ...view, owed });
    }
  }

  private async read(followed: Followed[]) {
    return Promise.all(
      (await findRoundUpdates(this.database, followed)).map(async (update) => {
        if (update.id === null) return { update };
        const [round, config] = [unpack(update), await this.views.findConfig(update)];
        const receipt = config ? await this.receipts.signStored(round, config) : undefined;
        return { update, round, rules: config?.rules, receipt };
      }),
    );
  }
}

function followedBy(streams: readonly Stream[]): Followed[] {
  const oldest = new Map<string, Followed>();
  for (const { caller, roundId, version } of streams) {
    if (version >= (oldest.get(roundId)?.version ?? Infinity)) continue;
    oldest.set(roundId, Object.assign(instanceKeyOf(caller), { roundId, version }));
  }
  return [...oldest.values()];
}
