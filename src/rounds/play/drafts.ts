import { Injectable } from '@nestjs/common';
import type { RecordedEvent } from '../../evidence/record';
import { byLowestSeat } from '../../fairness/seeds';
import { Keyring } from '../../platform/keyring';
import { Log } from '../../platform/log';
import { Refusal } from '../../platform/refusal';
import { Seeds } from '../seeds';
import type { RoundEventRow } from '../stored/round-event.entity';
import type { LoadedRound } from '../stored/round-reader';
import type { StoredRound } from '../stored/stored-round';
import { Draft } from './draft';

export class EditedRound extends Refusal {}

/** Part of the MAC, so neither the fields nor their order may change. */
const HEADING = [
  'id',
  'format',
  'tableId',
  'gameId',
  'currency',
  'walletId',
  'startedAt',
  'serverSeedHash',
  'nextServerSeedHash',
] as const;

/**
 * Each commit leaves a MAC on an open round, and the next command checks it. Otherwise rows that
 * were edited mid-round would be played on, paid, and then sealed as if the server had dealt them.
 */
@Injectable()
export class Drafts {
  constructor(
    private readonly keyring: Keyring,
    private readonly seeds: Seeds,
    private readonly log: Log,
  ) {}

  resume(loaded: LoadedRound): Draft {
    if (loaded.round.mac === this.macOf(loaded.round, loaded)) return this.open(loaded);
    throw this.edited(loaded.round, 'was edited in the database, so it can only be voided');
  }

  /** For a round that has no rows yet. */
  open(loaded: LoadedRound): Draft {
    const seed = this.seeds.seedOf(loaded.round);
    if (seed) return new Draft(loaded, seed, (round) => this.macOf(round, loaded));
    throw this.edited(loaded.round, 'has a seed that was damaged in the database');
  }

  private edited({ operatorId, id: roundId }: StoredRound, how: string): EditedRound {
    this.log.error({ operatorId, roundId }, 'an open round was edited');
    return new EditedRound('unavailable', `Round ${roundId} ${how}.`);
  }

  /** Open rounds outlive upgrades, so this text must not change. */
  private macOf(round: StoredRound, { pinned }: LoadedRound): string {
    const heading = HEADING.map((field) => round[field]);
    const players = round.players
      .toSorted(byLowestSeat)
      .map(({ playerId, sessionId, seats, clientSeed }) => [
        playerId,
        sessionId,
        seats,
        clientSeed,
      ]);
    const text = JSON.stringify([heading, pinned.digest, players, round.events.map(fieldsOf)]);
    return this.keyring.mac(`open-round/${round.operatorId}`, text);
  }
}

function fieldsOf(event: RecordedEvent): unknown[] {
  const e: Partial<RoundEventRow> = event;
  return [
    e.seq,
    e.type,
    e.at,
    e.position,
    e.card,
    e.step,
    e.seat,
    e.hand,
    e.action,
    e.outcome,
    e.amount,
    e.by,
    e.sessionId,
  ];
}
