import { decideAction } from './action';
import { decideBet } from './bet';
import type { Command, Outcome } from './command';
import { decideFinish } from './finish';
import type { PastRound, PlayState } from './play-state';
import { decideTimeout } from './timeout';
import { checkNotSettled, decideVoid } from './void';

/**
 * Decides a command, with no I/O. It throws a refusal, or gives null if there is nothing to do,
 * because the command has already taken effect or has lapsed.
 */
export function decide(state: PlayState | PastRound, command: Command): Outcome | null {
  if (command.type === 'action') return decideAction(state, command);
  if (command.type === 'void') checkNotSettled(state.round);
  if (state.kind === 'past') return null;
  if (command.type === 'bet') return decideBet(state, command);
  if (command.type === 'timeout') return decideTimeout(state, command);
  return command.type === 'void' ? decideVoid(state, command) : decideFinish(state, command);
}
