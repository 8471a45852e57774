import { Injectable, Optional } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { type Format, formatFor, formatOf } from '../../evidence';
import { latestOf, type Time } from '../../infra/common';
import { Logger } from '../../infra/config';
import { Conflict } from '../../infra/db';
import { SelfCheck } from '../../infra/integrity';
import { PlayersService } from '../../players';
import { GrantsService } from '../../promotions';
import { type TableConfigInPlay, TableVersionsService } from '../../tables';
import { checkSameRequest, WalletsService } from '../../wallet';
import { type Command, senderOf } from '../decide/command';
import {
  type Damaged,
  EditedRound,
  type PastRound,
  type PlayState,
  unknownFormat,
  Unplayable,
} from '../decide/play-state';
import { RoundsRepository } from '../rounds.repository';
import { SeedsService } from '../seeds.service';
import { ShoeStacker } from '../shoe-stacker';
import { roundIn, type RoundRow, unpack } from '../stored/stored-round';
import type { PlayRow } from './play-state.repository';

/** Turns what was read into what can be decided on. It trusts only what is authentic, and never writes. */
@Injectable()
export class PlayStateService {
  private readonly reported = new LRUCache<string, true>({ max: 1000, ttl: 60_000 });

  constructor(
    private readonly rounds: RoundsRepository,
    private readonly versions: TableVersionsService,
    private readonly seeds: SeedsService,
    private readonly players: PlayersService,
    private readonly grants: GrantsService,
    private readonly wallets: WalletsService,
    private readonly selfCheck: SelfCheck,
    private readonly logger: Logger,
    @Optional() private readonly stacker?: ShoeStacker,
  ) {}

  /** A repeated bet, and a command for a round that is not open here, get the round that they mean. */
  async loadFor(command: Command, row: PlayRow): Promise<PlayState | Damaged | PastRound> {
    const playerId = senderOf(command)?.playerId;
    if (command.type === 'bet') {
      if (!row.firstRoundId) return this.loadToPlay(row, playerId);
      checkSameRequest(command.key, row.firstRequestHash);
      return this.loadPastRound(row.operatorId, row.firstRoundId, playerId);
    }
    if (command.roundId === row.roundId) return this.loadToPlay(row, playerId);
    const past = await this.loadPastRound(row.operatorId, command.roundId, playerId);
    // The round has opened here since the row was read.
    if (!past.round.endedAt && past.round.tableId === row.tableId) throw new Conflict();
    return past;
  }

  async loadPastRound(operatorId: string, roundId: string, playerId = ''): Promise<PastRound> {
    const row = await this.rounds.findForPlayer(operatorId, playerId, roundId);
    const config = await this.versions.getConfig(row);
    const provider = this.wallets.getProvider(row.walletId);
    return { kind: 'past', facts: row, round: unpack(row), config, provider };
  }

  async load(row: PlayRow, playerId = ''): Promise<PlayState | Damaged> {
    const isAuthentic = this.seeds.isAuthentic(row);
    const ownConfig = isAuthentic ? await this.findConfig(row, row.tableVersion) : null;
    const config = ownConfig ?? (await this.findConfig(row, row.latestVersion));
    if (!config) throw this.raiseAlarm(row, whyUnplayable(row));

    const { operatorId, roundId, limited, now } = row;
    const earliest = latestOf(now, row.sessionStartedAt, row.lastMovedAt);
    const format = roundId ? formatOf(row.format) : formatFor(config.rules);
    const round = unpack(roundId ? roundIn(row) : nextRoundAt(row, config, format, earliest));
    const usage = await this.players.loadUsage(operatorId, playerId, limited, config.currency, now);
    const state = {
      facts: row,
      instance: row,
      round,
      config,
      provider: this.wallets.getProvider(round.walletId, row.walletAddress),
      hasPassedSelfCheck: this.selfCheck.hasPassed,
      grants: this.grants.keepAuthentic(row.grants),
      limits: usage.limits,
      usages: usage.usages,
      freshUsages: usage.freshUsages,
    };
    const damaged = (fault: Damaged['fault']): Damaged => ({ ...state, kind: 'damaged', fault });

    const seed = this.seeds.open(row);
    if (!roundId && !isAuthentic) return damaged('edited_commitment');
    if (!roundId && (!seed || seed.mayBeKnown)) return damaged('stale_seed');
    if (!format || (format.isStacked && !this.stacker) || !seed || (roundId && !ownConfig))
      return damaged(this.raiseAlarm(row, whyUnplayable(row, config)));
    if (!usage.isCounted) return damaged('missing_usage');
    return Object.assign(state, {
      kind: 'playable' as const,
      format,
      serverSeed: seed.bytes,
      at: latestOf(earliest, round.events.at(-1)?.at),
      readAt: performance.now(),
      seedMayBeKnown: seed.mayBeKnown,
    });
  }

  private loadToPlay(row: PlayRow, playerId?: string): Promise<PlayState | Damaged> {
    const [loading, { stacker }] = [this.load(row, playerId), this];
    if (!stacker) return loading;
    return loading.then((state) =>
      state.kind === 'playable' && state.round.status === 'betting'
        ? { ...state, chooseCards: stacker.claim(row, state.round.id) }
        : state,
    );
  }

  private async findConfig({ operatorId, tableId }: PlayRow, tableVersion: number | null) {
    return tableVersion === null
      ? null
      : this.versions.findConfig({ operatorId, tableId, tableVersion });
  }

  /** It logs once a minute, because a lapsed deadline is tried every two seconds. */
  private raiseAlarm({ operatorId, ...row }: PlayRow, refusal: Unplayable): Unplayable {
    const roundId = row.roundId ?? row.nextRoundId;
    if (!this.reported.has(roundId)) {
      this.logger.error({ operatorId, roundId }, refusal.message);
      this.reported.set(roundId, true);
    }
    return refusal;
  }
}

/** The round that an idle instance is committed to. The commitment after that round is drawn when the round is saved. */
const nextRoundAt = (
  row: PlayRow,
  config: TableConfigInPlay,
  format: Format | undefined,
  startedAt: Time,
): RoundRow =>
  Object.assign(roundIn(row), {
    id: row.nextRoundId,
    format: format?.number ?? 0,
    tableVersion: row.latestVersion,
    gameId: config.gameId,
    currency: config.currency,
    walletId: row.walletInUse,
    status: 'betting',
    startedAt,
    staked: 0,
    serverSeedHash: row.nextServerSeedHash,
    players: [],
  });

function whyUnplayable(
  { roundId, format, tableId }: PlayRow,
  config?: TableConfigInPlay,
): Unplayable {
  if (roundId && !formatOf(format)) return unknownFormat(roundId, format);
  if (roundId)
    return new EditedRound(
      'unavailable',
      `Round ${roundId} was edited in the database, so it can only be voided.`,
    );
  return new Unplayable(
    'unavailable',
    config
      ? `The game ${config.gameId} needs a later release than this server's.`
      : `Table ${tableId} was edited in the database, so no round can be dealt at it.`,
  );
}
