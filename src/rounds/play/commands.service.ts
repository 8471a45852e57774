import { Injectable } from '@nestjs/common';
import { found, KeyedQueue } from '../../infra/common';
import { Keyring } from '../../infra/crypto';
import { Conflict, isConflict, LockWait, RestoreGuard, unavailable } from '../../infra/db';
import { checkLive } from '../../operators';
import {
  type Debit,
  DebitsService,
  type Delivery,
  OutboxDispatcher,
  type TakenDebit,
  walletUnavailable,
} from '../../wallet';
import type { Decide, Outcome, Situation } from '../decide/situation';
import { decideVoid } from '../decide/void';
import { InstancesRepository, type Reading } from '../instances.repository';
import { SeedsService } from '../seeds.service';
import { isShared } from '../stored/table-instance.entity';
import { CommitsService } from './commits.service';
import { debitFor, OutsideStake } from './outside-stake';
import { type Command, SituationsService } from './situations.service';
import { writesOf } from './writes';

/** A command that is over. Without a `move` it had nothing to do. */
export interface Done {
  situation: Situation;
  move: Outcome | null;
  debit?: TakenDebit;
  /** By player: the first attempt to send the round's credit to the operator's wallet. */
  credited?: Map<string, Promise<Delivery | null>>;
}

const MAX_CONFLICTS = 25;

const SEED_MAY_BE_KNOWN =
  'The database may have been restored, so the seed may have been revealed.';

/** Bets, actions, timeouts and voids all take this path: read, decide, write, and on a conflict again. */
@Injectable()
export class CommandsService {
  /** Rounds that this server has ended since it started. */
  readonly ended = { settled: 0, void: 0 };

  /** Only spares conflicts within this server. Postgres's checks are what keeps play right. */
  private readonly queues = new KeyedQueue({ maxWaiting: 512, maxWaitMs: 10_000 });

  constructor(
    private readonly instances: InstancesRepository,
    private readonly situations: SituationsService,
    private readonly commits: CommitsService,
    private readonly debits: DebitsService,
    private readonly dispatcher: OutboxDispatcher,
    private readonly keyring: Keyring,
    private readonly seeds: SeedsService,
    private readonly guard: RestoreGuard,
  ) {}

  async run(command: Command, decide: Decide): Promise<Done> {
    const { instance } = command;
    const queue = `${instance.operatorId}/${isShared(instance) ? `table/${instance.tableId}` : `player/${instance.playerId}`}`;
    const sender = command.sender
      ? `${instance.operatorId}/player/${command.sender.playerId}`
      : queue;
    const stake = new OutsideStake(this.debits, isShared(instance));
    const inQueue = () =>
      this.queues.run(queue, () => this.attempt(command, decide, stake, sender));
    const lockWait = new LockWait();
    let done: Done | undefined;
    try {
      for (let conflicts = 0; !done;) {
        try {
          const attempt = await this.commits.admit(sender, inQueue);
          // Outside the queue, so that one player's slow debit does not hold up the table.
          if ('call' in attempt) await stake.cover(attempt);
          else done = attempt;
        } catch (error) {
          if (!isConflict(error)) await lockWait.after(error);
          else if (++conflicts === MAX_CONFLICTS) {
            throw stake.taken ? walletUnavailable() : unavailable('The round is busy.', error);
          }
        }
      }
      return done;
    } finally {
      await stake.rollBackUnless(done?.debit);
    }
  }

  /** Gives the debit that must be taken first, if there is one. */
  private async attempt(
    command: Command,
    decide: Decide,
    stake: OutsideStake,
    sender: string,
  ): Promise<Done | Debit> {
    const { operatorId } = command.instance;
    const reading = await this.read(command);
    this.guard.checkNotHalted();
    // A request renews its session even if it is refused, waits for a wallet, or has nothing else to write.
    const renew = async () => {
      if (!command.sender || !reading.needsRenewal) return;
      await this.commits.commit(operatorId, sender, { sessions: [command.sender.sessionId] });
    };
    const { situation, move } = await this.situations
      .of(command, reading)
      .then((situation) => ({ situation, move: decide(situation) }))
      .catch(async (refusal: unknown) => {
        await renew();
        throw refusal;
      });
    if (!move || !situation.inPlay) return renew().then(() => ({ situation, move: null }));
    if (move.round.status !== 'void' && this.seeds.mayBeRevealed(situation.instance)) {
      const voiding = { instance: command.instance, roundId: move.round.id };
      await this.attempt(
        voiding,
        (open) => decideVoid(open, null, SEED_MAY_BE_KNOWN),
        stake,
        sender,
      );
      throw new Conflict();
    }

    const needed = debitFor(situation, move);
    if (needed && !stake.covers(needed)) return renew().then(() => needed);
    const debit = needed ? stake.taken : undefined;
    const writes = writesOf(command, situation, move, debit, this.keyring);
    const credits = (writes.credits = this.dispatcher.claiming(writes.credits ?? []));
    await this.commits.commit(operatorId, sender, writes);

    const { status } = move.round;
    if (status === 'settled' || status === 'void') this.ended[status] += 1;
    const credited = new Map(
      credits.map((credit) => [credit.call.playerId, this.dispatcher.send(credit)]),
    );
    return { situation, move, debit, credited };
  }

  private async read({ instance, sender, key, stakes }: Command): Promise<Reading> {
    const reading = found(
      await this.instances.read(instance.operatorId, {
        playerId: instance.playerId,
        tableId: instance.tableId,
        sessionId: sender?.sessionId ?? null,
        askerId: sender?.playerId ?? null,
        currency: sender?.currency ?? null,
        stakerId: stakes ? (sender?.playerId ?? null) : null,
        keyHash: key?.keyHash ?? null,
      }),
      'such table',
    );
    if (sender) checkLive(reading);
    return reading;
  }
}
