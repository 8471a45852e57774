import { type Option, optionFor } from '../../game/engine';
import { Refusal, type RefusalCode } from '../../infra/common';
import { checkNotExcluded } from '../../players';
import type { NewAction } from '../round-request.dto';
import { checkVisible } from '../round-view';
import { seatsOf, type StoredRound } from '../stored/stored-round';
import { checkAffordable } from './admission';
import { type ActionCommand, type Outcome, STAKE_KIND_OF } from './command';
import { Draft } from './draft';
import type { PastRound, PlayState } from './play-state';

export function decideAction(
  state: PlayState | PastRound,
  { sender: by, request }: ActionCommand,
): Outcome | null {
  const { round } = state;
  checkVisible(state, by);
  if (round.tableId !== by.tableId) {
    throw new Refusal('forbidden', `This token plays at ${by.tableId}, not at ${round.tableId}.`);
  }
  const seats = seatsOf(round, by.playerId);
  if (wasTaken(round, seats, request)) return null;
  if (state.kind === 'past')
    throw new Refusal('round_over', `The round is ${round.status}.`, { roundId: round.id });

  const draft = new Draft(state);
  const { action, cost } = chosenOption(round.id, draft, seats, request);
  const kind = STAKE_KIND_OF.get(action);
  if (kind) {
    checkNotExcluded(state.facts, state.facts.now);
    checkAffordable(state, cost);
    state.provider.checkStake(state.facts.balance ?? 0, kind, cost);
  }
  draft.game.act(action);
  const outcome = draft.toOutcome(by.sessionId);
  return kind ? { ...outcome, stake: { by, kind, amount: cost } } : outcome;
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
  roundId: string,
  { game: { turn } }: Draft,
  seats: number[],
  { action, step }: NewAction,
): Option {
  const present = turn?.step ?? 0;
  const refusal = (code: RefusalCode, detail: string) =>
    new Refusal(code, detail, { roundId, step: present });
  if (step !== present)
    throw refusal('stale_step', `The round is at step ${present}, not ${step}.`);
  if (!turn) throw refusal('not_your_turn', 'The cards have not been dealt yet.');
  if (!seats.includes(turn.seat))
    throw refusal('not_your_turn', `It is the turn of seat ${turn.seat}.`);
  const option = optionFor(turn, action);
  if (option) return option;
  const offered = turn.options.map((other) => other.action).join(', ');
  throw refusal('action_not_allowed', `This hand may not ${action}. Its options are ${offered}.`);
}
