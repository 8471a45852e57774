import { Argument } from 'commander';
import { BUILT_IN_GAMES } from '../game/engine';

export const gameArgument = (): Argument =>
  new Argument(
    '<game>',
    `${BUILT_IN_GAMES.map(({ id }) => id).join(', ')}, or a JSON file of rules`,
  );
