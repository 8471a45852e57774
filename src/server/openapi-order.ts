import type { OpenAPIObject } from '@nestjs/swagger';
import { OPERATOR_HEADER } from '../operators';
import { operationsOf } from './openapi-operations';

const PAGE = ['limit', 'cursor'];
const ROUNDS = ['from', 'to', 'playerId', 'sessionId', 'tableId', 'gameId', 'status'];
const PLAYERS = ['from', 'to', 'timeZone', 'playerId'];
const ENTRIES = ['from', 'to', 'playerId', 'currency', 'roundId', 'kind'];

/** The parameters that an operation had in the last release, if a newer parameter would otherwise come before them. */
const RELEASED: Record<string, string[] | undefined> = {
  listRounds: [...PAGE, 'tableId'],
  searchRounds: [...ROUNDS, ...PAGE],
  downloadRounds: ROUNDS,
  exportLog: [...ROUNDS, 'roundId', 'sinceSize'],
  searchEntries: [...ENTRIES, ...PAGE],
  downloadEntries: ENTRIES,
  getRevenueByPlayer: PLAYERS,
  downloadRevenueByPlayer: PLAYERS,
  searchWalletCalls: [
    'from',
    'to',
    'timeZone',
    'transactionId',
    'playerId',
    'roundId',
    'type',
    'status',
    'walletTransactionId',
    ...PAGE,
  ],
  searchChanges: ['from', 'to', ...PAGE, 'subject', 'subjectId'],
  listPlayers: PAGE,
};

/** Many generated clients take parameters by position, so new ones go last. */
export function keepParameterOrder(document: OpenAPIObject): void {
  for (const { operationId, parameters } of operationsOf(document)) {
    const released = RELEASED[operationId] ?? [];
    const positionOf = ({ name }: { name: string }) =>
      released.includes(name)
        ? released.indexOf(name)
        : released.length + Number(name === OPERATOR_HEADER);
    parameters.sort((a, b) => positionOf(a) - positionOf(b));
  }
}

/** The examples must work from top to bottom. So a finish comes while a round is open, and sessions end last. */
const FIRST = ['/rounds/{roundId}/finish'];
const LAST = ['/sessions/current', '/sessions/{sessionId}', '/demo/sessions'];

const rankOf = (path: string) => LAST.indexOf(path) - FIRST.indexOf(path);

export function orderPaths(document: OpenAPIObject): void {
  document.paths = Object.fromEntries(
    Object.entries(document.paths).sort(([a], [b]) => rankOf(a) - rankOf(b)),
  );
}
