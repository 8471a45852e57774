import { Injectable } from '@nestjs/common';
import type { SessionCaller } from '../../access/caller';
import { type Option, optionFor } from '../../engine/turn';
import { Refusal } from '../../platform/refusal';
import { latestOf } from '../../platform/time';
import { checkNotBlocked } from '../../sessions/players';
import { Tokens } from '../../sessions/tokens';
import type { NewAction } from '../round-request.dto';
import { checkVisible } from '../round-view';
import { placeOf } from '../stored/commitment.entity';
import { type LoadedRound, RoundReader } from '../stored/round-reader';
import { playerIn, type StoredRound } from '../stored/stored-round';
import { Commands, type Outcome } from './commands';
import type { Draft } from './draft';
import { Drafts } from './drafts';
import { type Decision, type Stake, STAKE_KIND_OF } from './move';
import { Stakes } from './stakes';

@Injectable()
export class Acting {
  constructor(
    private readonly tokens: Tokens,
    private readonly commands: Commands,
    private readonly reader: RoundReader,
    private readonly drafts: Drafts,
    private readonly stakes: Stakes,
  ) {}

  act(caller: SessionCaller, roundId: string, request: NewAction): Promise<Outcome> {
    return this.commands.run(
      placeOf(caller),
      () => this.decide(caller, roundId, request),
      caller.playerId,
    );
  }

  private async decide(
    caller: SessionCaller,
    roundId: string,
    request: NewAction,
  ): Promise<Decision> {
    const loading = this.reader.load(caller.operatorId, roundId, caller.playerId);
    const [session, loaded] = await this.tokens.confirmWith(caller, loading);
    const { round } = loaded;
    checkVisible(round, caller);
    if (round.tableId !== caller.tableId) {
      throw new Refusal(
        'forbidden',
        `This token plays at ${caller.tableId}, not at ${round.tableId}.`,
      );
    }
    loaded.at = latestOf(loaded.at, session.startedAt);
    const seats = playerIn(round, caller.playerId)?.seats ?? [];
    if (wasTaken(round, seats, request)) return loaded;
    if (round.endedAt) throw new Refusal('round_over', `The round is ${round.status}.`);

    const draft = this.drafts.resume(loaded);
    const option = chosenOption(draft, seats, request);
    const stake = await this.stakeFor(option, caller, loaded);
    draft.game.act(option.action);
    return { after: draft.result(caller.sessionId), stake, ...loaded };
  }

  private async stakeFor(
    option: Option,
    caller: SessionCaller,
    loaded: LoadedRound,
  ): Promise<Stake | undefined> {
    const kind = STAKE_KIND_OF.get(option.action);
    if (!kind) return undefined;
    const staker = await this.stakes.stakerIn(loaded, caller.playerId);
    checkNotBlocked(staker, loaded.now);
    await this.stakes.check(staker, loaded, option.cost);
    return { staker, sessionId: caller.sessionId, kind, amount: option.cost };
  }
}

const wasTaken = (round: StoredRound, seats: number[], { action, step }: NewAction): boolean =>
  round.events.some(
    (event) =>
      event.type === 'action_taken' &&
      event.step === step &&
      event.action === action &&
      event.by === 'player' &&
      seats.includes(event.seat),
  );

function chosenOption(
  { game: { turn } }: Draft,
  seats: number[],
  { action, step }: NewAction,
): Option {
  const present = turn?.step ?? 0;
  if (step !== present)
    throw new Refusal('stale_step', `The round is at step ${present}, not ${step}.`);
  if (!turn) throw new Refusal('not_your_turn', 'The cards have not been dealt yet.');
  if (!seats.includes(turn.seat))
    throw new Refusal('not_your_turn', `It is the turn of seat ${turn.seat}.`);
  const option = optionFor(turn, action);
  if (option) return option;
  const offered = turn.options.map((other) => other.action).join(', ');
  throw new Refusal(
    'action_not_allowed',
    `This hand may not ${action}. Its options are ${offered}.`,
  );
}
