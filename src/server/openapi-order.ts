import type { OpenAPIObject } from '@nestjs/swagger';

const PAGE = ['limit', 'cursor'];
const ROUNDS = ['from', 'to', 'playerId', 'sessionId', 'tableId', 'gameId', 'status'];
const ENTRIES = ['from', 'to', 'playerId', 'currency', 'roundId', 'kind'];

/** By operation: the parameters of the last release, where a class has since gained one before them. */
const RELEASED: Record<string, string[] | undefined> = {
  listRounds: [...PAGE, 'tableId'],
  searchRounds: [...ROUNDS, ...PAGE],
  downloadRounds: ROUNDS,
  exportLog: [...ROUNDS, 'roundId', 'sinceSize'],
  searchEntries: [...ENTRIES, ...PAGE],
  downloadEntries: ENTRIES,
  searchChanges: ['from', 'to', ...PAGE, 'subject', 'subjectId'],
};

interface Operation {
  operationId: string;
  parameters: { name: string }[];
}

/** Many generated clients take parameters by position, so new ones go last. */
export function keepParameterOrder({ paths }: OpenAPIObject): void {
  for (const { operationId, parameters } of Object.values(paths).flatMap(
    (methods) => Object.values(methods) as Operation[],
  )) {
    const released = RELEASED[operationId] ?? [];
    const positionOf = ({ name }: { name: string }) =>
      released.includes(name) ? released.indexOf(name) : released.length;
    parameters.sort((a, b) => positionOf(a) - positionOf(b));
  }
}

/** Whoever tries the examples in turn must find a round open, and come to the rounds with a live session. */
const FIRST = ['/rounds/{roundId}/finish'];
const LAST = ['/sessions/current', '/sessions/{sessionId}', '/demo/sessions'];

const rankOf = (path: string) => LAST.indexOf(path) - FIRST.indexOf(path);

export function orderPaths(document: OpenAPIObject): void {
  document.paths = Object.fromEntries(
    Object.entries(document.paths).sort(([a], [b]) => rankOf(a) - rankOf(b)),
  );
}
