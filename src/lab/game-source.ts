import { BUILT_IN_GAMES, builtInGame, sixDeck } from '../engine/games';
import { contradictionsIn, malformedRules } from '../engine/rule-checks';
import type { Rules } from '../engine/rules';
import { UsageError } from '../platform/usage-error';
import { readJsonFile } from './json-file';
import { printable } from '../platform/printable';

const GAME_IDS = BUILT_IN_GAMES.map(({ id }) => id).join(', ');

/** The fields of `POST /games`, so that one file serves both. */
const GAME_FIELDS = ['id', 'name', 'basedOn', 'rules', 'allowPlayerAdvantage'];

type Fields = Record<string, unknown>;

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
  const isGame = 'rules' in content || 'basedOn' in content;
  const layoutFaults = isGame ? faultsOfGame(content) : [];
  if (layoutFaults.length > 0) throw refusal(layoutFaults);

  const candidate = isGame ? { ...baseOf(content), ...given(content.rules as Fields) } : content;
  const malformed = faultsOfRules(candidate);
  if (malformed.length > 0) throw refusal(malformed);
  const rules = candidate as unknown as Rules;
  const contradictions = contradictionsIn(rules).map(({ message }) => message);
  if (contradictions.length > 0) throw refusal(contradictions);
  return rules;
}

function faultsOfGame(game: Fields): string[] {
  const faults = Object.keys(game)
    .filter((field) => !GAME_FIELDS.includes(field))
    .map((field) => `${field} is not a field of a game (${GAME_FIELDS.join(', ')})`);
  if (!baseOf(game)) faults.push(`basedOn must be one of ${GAME_IDS}`);
  if (!isObject(game.rules)) faults.push('rules must be an object of the rules that change');
  return faults;
}

function faultsOfRules(candidate: Fields): string[] {
  const faults = malformedRules(candidate);
  const present = faults.filter(({ field }) => Object.hasOwn(candidate, field));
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
      ([name, value]) => value !== null || !Object.hasOwn(sixDeck, name),
    ),
  );

const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
