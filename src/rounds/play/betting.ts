import { Injectable } from '@nestjs/common';
import type { SessionCaller } from '../../access/caller';
import { Database } from '../../platform/database/database';
import { Conflict } from '../../platform/database/faults';
import { Lookup } from '../../platform/database/lookup';
import { found, Refusal } from '../../platform/refusal';
import { latestOf, type Time } from '../../platform/time';
import { checkNotBlocked, checkPace, checkReality } from '../../sessions/players';
import { Tokens } from '../../sessions/tokens';
import { TableVersionsService } from '../../tables/table-versions.service';
import { checkSameRequest, type Keyed, keyed } from '../../wallet/idempotency';
import { checkRoomToWin } from '../../wallet/postings';
import type { NewRound } from '../round-request.dto';
import { Seeds } from '../seeds';
import { isShared, placeOf } from '../stored/commitment.entity';
import { type LoadedRound, RoundReader } from '../stored/round-reader';
import { playerIn } from '../stored/stored-round';
import { BET_KEYS, BET_SCENE, type BetKey, type BetScene, unopenedRound } from './bet-scene';
import { Commands, type Outcome } from './commands';
import { Drafts } from './drafts';
import type { Decision, Move } from './move';
import { seatBets } from './seating';
import { Stakes } from './stakes';

@Injectable()
export class Betting {
  private readonly scenes: Lookup<BetKey, BetScene>;

  constructor(
    database: Database,
    private readonly tokens: Tokens,
    private readonly commands: Commands,
    private readonly reader: RoundReader,
    private readonly versions: TableVersionsService,
    private readonly seeds: Seeds,
    private readonly drafts: Drafts,
    private readonly stakes: Stakes,
  ) {
    this.scenes = new Lookup(database, BET_KEYS, BET_SCENE);
  }

  bet(caller: SessionCaller, idempotencyKey: string, request: NewRound): Promise<Outcome> {
    const key = keyed(caller, 'bet', idempotencyKey, { tableId: caller.tableId, request });
    return this.commands.run(
      placeOf(caller),
      () => this.decide(caller, key, request),
      caller.playerId,
    );
  }

  private async decide(caller: SessionCaller, key: Keyed, request: NewRound): Promise<Decision> {
    const { operatorId, playerId, sessionId } = caller;
    const asked = { playerId, keyHash: key.keyHash, ...placeOf(caller) };
    const [session, row] = await this.tokens.confirmWith(
      caller,
      this.scenes.find(operatorId, asked),
    );
    const scene = found(row, 'such table');
    if (scene.firstRoundId) {
      checkSameRequest(key, scene.firstRequestHash);
      return this.reader.load(operatorId, scene.firstRoundId, playerId);
    }

    checkNotBlocked(scene, scene.now);
    if (!scene.isOpen) throw new Refusal('table_closed', 'The table takes no new bets.');
    const at = latestOf(scene.now, scene.lastMovedAt, session.startedAt);
    const loaded = scene.openRoundId
      ? await this.joinable(scene, scene.openRoundId, at)
      : await this.unopened(scene, at);

    const { round, pinned, now } = loaded;
    const bets = seatBets(
      request.bets,
      pinned.terms,
      round.players.flatMap(({ seats }) => seats),
    );
    if (request.serverSeedHash && request.serverSeedHash !== round.serverSeedHash) {
      throw new Refusal('stale_seed', `The next round is committed to ${round.serverSeedHash}.`);
    }
    checkReality(session.realityCheckDueAt, now);
    checkPace(scene.lastBetAt, pinned.terms.minRoundSeconds, now);
    const amount = bets.reduce((sum, bet) => sum + bet.amount, 0);
    if (!round.walletId) checkRoomToWin(loaded.balance);
    await this.stakes.check(scene, loaded, amount);

    const draft = scene.openRoundId ? this.drafts.resume(loaded) : this.drafts.open(loaded);
    const seats = bets.map(({ seat }) => seat);
    draft.seat({
      playerId,
      sessionId,
      seats,
      clientSeed: request.clientSeed ?? null,
      staked: null,
      paid: null,
    });
    for (const bet of bets) draft.game.bet(bet.seat, bet.amount);
    if (pinned.terms.mode === 'solo' || draft.game.felt.seats.length === pinned.terms.seats)
      draft.game.deal();
    const staker = { operatorId, id: playerId, version: scene.version, lastBetAt: now };
    return {
      after: draft.result(),
      stake: { staker, sessionId, kind: 'bet', amount, key },
      ...loaded,
    };
  }

  private async unopened(
    scene: BetScene,
    at: Time,
  ): Promise<LoadedRound & Pick<Move, 'succession'>> {
    const next = this.seeds.commitAt(scene);
    return {
      round: unopenedRound(scene, next, at),
      pinned: await this.versions.pinnedBy(scene),
      balance: scene.balance,
      now: scene.now,
      at,
      succession: { usedBy: scene.roundId, ...next },
    };
  }

  private async joinable(scene: BetScene, roundId: string, at: Time): Promise<LoadedRound> {
    const inProgress = (detail: string) =>
      new Refusal('round_in_progress', `Round ${roundId} ${detail}.`);
    if (!isShared(scene)) throw inProgress('must be finished first');
    const loaded = await this.reader.load(scene.operatorId, roundId, scene.id);
    const { round, now } = loaded;
    // The bet that moved it may be a repeat of this very request, which only a new scene shows.
    if (round.version !== scene.openRoundVersion) throw new Conflict();
    if (playerIn(round, scene.id)) throw inProgress('already has this player’s bet');
    if (round.status !== 'betting' || now >= (round.deadline ?? now))
      throw inProgress('is closed to bets');
    return { ...loaded, at: latestOf(loaded.at, at) };
  }
}
