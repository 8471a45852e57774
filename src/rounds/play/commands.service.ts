import { Injectable } from '@nestjs/common';
import { Subject } from 'rxjs';
import { found, Refusal, type Time } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { Conflict, isConflict, LockWait, RestoreGuard, unavailable } from '../../infra/db';
import { checkLive, type SessionCaller } from '../../operators';
import {
  type Balances,
  type Debit,
  DebitsService,
  OutboxDispatcher,
  type Posting,
  type TakenDebit,
  walletUnavailable,
} from '../../wallet';
import { type Command, type Outcome, senderOf } from '../decide/command';
import { decide } from '../decide/decide';
import type { PastRound, PlayState } from '../decide/play-state';
import { SeedsService } from '../seeds.service';
import type { StoredRound } from '../stored/stored-round';
import { isShared } from '../stored/table-instance.entity';
import { CommandQueue } from './command-queue';
import { OutsideStake } from './outside-stake';
import { type PlayRow, PlayStateRepository } from './play-state.repository';
import { PlayStateService } from './play-state.service';
import { RepairsService } from './repairs.service';
import { debitFor } from './wallet-calls';
import { writesOf } from './writes';

export interface CommandResult {
  /** What the command was decided on. */
  state: PlayState | PastRound;
  /** The round as it was saved. It is absent if the command had nothing to do. */
  saved?: StoredRound;
  postings?: readonly Posting[];
  debit?: TakenDebit;
  /** By player: the first attempt to send the round's credit to the operator's wallet. */
  credits?: Map<string, Promise<Balances | null>>;
}

type RoundEnding =
  | Pick<StoredRound, 'operatorId' | 'status' | 'currency' | 'staked' | 'paid'>
  | { operatorId: string; status: 'void' };

/** An outcome whose stake must first be taken from an operator's wallet. */
interface Unpaid {
  needs: Debit;
  state: PlayState;
  outcome: Outcome;
}

/** After a slower debit the command is decided again, so that it obeys a closing and gets its whole turn. */
const FRESH_MS = 250;
const MAX_CONFLICTS = 25;
const SEED_MAY_BE_KNOWN =
  'The database may have been restored, so the seed may have been revealed.';

/** Every bet, action, timeout, finish and void takes this path: load, decide, save. */
@Injectable()
export class CommandsService {
  /** Each round that this server ends, after its commit. */
  readonly ended = new Subject<RoundEnding>();

  /** The players' commands that this server refuses. A subscriber must not make the player wait. */
  readonly refusals = new Subject<{ sender: SessionCaller; refusal: Refusal; at: Time }>();

  constructor(
    private readonly rows: PlayStateRepository,
    private readonly states: PlayStateService,
    private readonly repairs: RepairsService,
    private readonly queue: CommandQueue,
    private readonly debits: DebitsService,
    private readonly dispatcher: OutboxDispatcher,
    private readonly seeds: SeedsService,
    private readonly keyring: Keyring,
    private readonly guard: RestoreGuard,
  ) {}

  async run(command: Command): Promise<CommandResult> {
    const stake = new OutsideStake(this.debits, isShared(command.instance));
    let result: CommandResult | undefined;
    try {
      return (result = await retryOnConflict(() => this.attemptWithDebit(command, stake), stake));
    } finally {
      await stake.rollBackUnless(result?.debit);
    }
  }

  /** The debit is taken outside the queue, so that one player's slow wallet does not hold up the table. */
  private async attemptWithDebit(command: Command, stake: OutsideStake): Promise<CommandResult> {
    for (;;) {
      const attempt = await this.queue.run(command, () => this.attempt(command, stake));
      if (!('needs' in attempt)) return attempt;
      const askedAt = performance.now();
      await stake.cover(attempt.needs);
      // The write checks that the round and the player are unchanged. At a shared table, they have often changed.
      const isFresh = performance.now() - askedAt < FRESH_MS && !isShared(command.instance);
      if (isFresh && stake.covers(attempt.needs))
        return this.queue.run(command, () =>
          this.save(command, attempt.state, attempt.outcome, { debit: stake.taken }),
        );
    }
  }

  private async attempt(command: Command, stake: OutsideStake): Promise<CommandResult | Unpaid> {
    const sender = senderOf(command);
    const row = found(await this.rows.find(command), 'such table');
    if (sender) checkLive(row);
    this.guard.checkNotHalted();

    // A request renews its session even if it is refused, waits for a wallet, or has nothing to save.
    const sessions = sender && row.needsRenewal ? [sender.sessionId] : undefined;
    const renewSession = async () => sessions && this.queue.commit(command, { sessions });
    let state: PlayState | PastRound, outcome: Outcome | null;
    try {
      state = await this.loadPlayable(command, row, stake);
      outcome = decide(state, command);
    } catch (refusal) {
      await renewSession();
      if (sender && refusal instanceof Refusal)
        this.refusals.next({ sender, refusal, at: row.now });
      throw refusal;
    }
    if (!outcome || state.kind === 'past') return renewSession().then(() => ({ state }));

    const debit = debitFor(state, outcome);
    if (debit && !stake.covers(debit))
      return renewSession().then(() => ({ needs: debit, state, outcome }));
    return this.save(command, state, outcome, { debit: debit ? stake.taken : undefined, sessions });
  }

  /** A repair changes the row, so the command then starts again, as after any other conflict. */
  private async loadPlayable(
    command: Command,
    row: PlayRow,
    stake: OutsideStake,
  ): Promise<PlayState | PastRound> {
    const state = await this.states.loadFor(command, row);
    if (state.kind === 'damaged') await this.repairs.repair(state, senderOf(command)?.playerId);
    else if (state.kind === 'past' || !state.seedMayBeKnown || command.type === 'void')
      return state;
    else {
      const [{ instance }, roundId] = [command, state.round.id];
      await this.attempt(
        { type: 'void', instance, roundId, keyId: null, reason: SEED_MAY_BE_KNOWN },
        stake,
      );
    }
    throw new Conflict();
  }

  private async save(
    command: Command,
    state: PlayState,
    outcome: Outcome,
    { debit, sessions }: { debit?: TakenDebit; sessions?: string[] },
  ): Promise<CommandResult> {
    const [{ instance }, { round }] = [state, outcome];
    // A round that opens takes the committed seed, so the instance commits to a new one.
    const next = instance.roundId ? instance : this.seeds.commit(instance.operatorId);
    round.nextRoundId = next.nextRoundId;
    round.nextServerSeedHash = next.nextServerSeedHash;

    const writes = writesOf(state, outcome, next, debit, this.keyring);
    writes.sessions = sessions;
    writes.credits = this.dispatcher.claiming(writes.credits ?? []);
    await this.queue.commit(command, writes);

    if (round.endedAt) this.ended.next(round);
    const credits = new Map(
      writes.credits.map((credit) => [credit.call.playerId, this.dispatcher.send(credit)]),
    );
    return { state, saved: round, postings: writes.postings, debit, credits };
  }
}

/** Starts again if another command wrote first, or if a row was locked for a moment. */
async function retryOnConflict<T>(attempt: () => Promise<T>, stake: OutsideStake): Promise<T> {
  const lockWait = new LockWait();
  for (let conflicts = 0; ;) {
    try {
      return await attempt();
    } catch (error) {
      if (!isConflict(error)) await lockWait.after(error);
      else if (++conflicts === MAX_CONFLICTS)
        throw stake.taken ? walletUnavailable() : unavailable('The round is busy.', error);
    }
  }
}
