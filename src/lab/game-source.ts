import { isDeepStrictEqual } from 'node:util';
import {
  BUILT_IN_GAMES,
  builtInGame,
  changedRules,
  contradictionsIn,
  type Fields,
  isObject,
  malformedRules,
  RULE_DOMAINS,
  type Rules,
} from '../game/engine';
import { printable, UsageError } from '../infra/common';
import { readJsonFile } from './json-file';

const GAME_IDS = BUILT_IN_GAMES.map(({ id }) => id).join(', ');

/** The fields of `POST /games` and `PUT /games/{gameId}`, so that one file serves the API and the commands. */
const GAME_FIELDS = [
  'id',
  'name',
  'basedOn',
  'rules',
  'sideBets',
  'allowPlayerAdvantage',
  'seats',
  'names',
];

/** The rules of a built-in game, or of a JSON file: all the rules, or `{ basedOn, rules }`. */
export async function rulesFrom(source: string): Promise<Rules> {
  const game = builtInGame(source);
  if (game) return game.rules;
  const content = await readJsonFile(source);
  if (content === undefined) {
    throw new UsageError(
      `${printable(source)} is neither a file nor a built-in game (${GAME_IDS})`,
    );
  }
  const refusal = (faults: readonly string[]) =>
    new UsageError(faults.map((fault) => printable(`${source}: ${fault}`)).join('\n'));

  if (!isObject(content)) throw refusal(['the file must hold a JSON object']);
  // A file with all the rules may have `sideBets` too, so `decks` tells the two layouts apart.
  const isGame =
    'rules' in content || 'basedOn' in content || ('sideBets' in content && !('decks' in content));
  const layoutFaults = isGame ? faultsOfGame(content) : [];
  if (layoutFaults.length > 0) throw refusal(layoutFaults);

  const candidate = { ...(isGame ? rulesOfGame(content) : changedRules({} as Rules, content)) };
  const malformed = faultsOfRules(candidate);
  if (malformed.length > 0) throw refusal(malformed);
  const contradictions = contradictionsIn(candidate).map(({ message }) => message);
  if (contradictions.length > 0) throw refusal(contradictions);
  return candidate;
}

function faultsOfGame(game: Fields): string[] {
  const faults = Object.keys(game)
    .filter((field) => !GAME_FIELDS.includes(field))
    .map((field) => `${field} is not a field of a game (${GAME_FIELDS.join(', ')})`);
  if (!baseOf(game)) faults.push(`basedOn must be one of ${GAME_IDS}`);
  const { rules = game.sideBets && {} } = game;
  if (!isObject(rules)) faults.push('rules must be an object of the rules that change');
  else if (game.sideBets && rules.sideBets && !isDeepStrictEqual(game.sideBets, rules.sideBets))
    faults.push('sideBets must be the same as rules.sideBets');
  return faults;
}

const rulesOfGame = (game: Fields): Rules =>
  changedRules(baseOf(game) as Rules, {
    ...given((game.rules ?? {}) as Fields),
    ...given({ sideBets: game.sideBets ?? null }),
  });

function faultsOfRules(candidate: Fields): string[] {
  const faults = malformedRules(candidate);
  const present = faults.filter(
    ({ field }) => Object.hasOwn(candidate, field) || !Object.hasOwn(RULE_DOMAINS, field),
  );
  const missing = faults.filter((fault) => !present.includes(fault)).map(({ field }) => field);
  const messages = present.map(({ message }) => message);
  if (missing.length === 0) return messages;
  return [
    ...messages,
    `missing ${missing.join(', ')}`,
    'give every rule, or only the changes as { "basedOn": "six-deck", "rules": { … } }',
  ];
}

function baseOf({ basedOn }: Fields): Rules | undefined {
  const id = basedOn ?? 'six-deck';
  return typeof id === 'string' ? builtInGame(id)?.rules : undefined;
}

/** As in the API, a rule that is null counts as absent. */
const given = (fields: Fields): Fields =>
  Object.fromEntries(
    Object.entries(fields).filter(
      ([name, value]) => value !== null || !Object.hasOwn(RULE_DOMAINS, name),
    ),
  );
