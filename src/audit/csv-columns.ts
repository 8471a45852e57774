// Spreadsheets may rely on the order of the columns, so add new columns at the end.

export const ROUND_COLUMNS = [
  'id',
  'tableId',
  'gameId',
  'currency',
  'status',
  'startedAt',
  'endedAt',
  'playerIds',
  'staked',
  'paid',
  'voidReason',
  'deadline',
  'playerStaked',
  'playerPaid',
] as const;

export const ENTRY_COLUMNS = [
  'id',
  'at',
  'playerId',
  'currency',
  'kind',
  'amount',
  'balanceAfter',
  'roundId',
  'inPlay',
  'house',
  'cashier',
  'external',
  'reference',
  'reason',
  'keyId',
  'keyName',
] as const;

export const CALL_COLUMNS = [
  'transactionId',
  'createdAt',
  'type',
  'status',
  'playerId',
  'currency',
  'amount',
  'roundId',
  'debitId',
  'attempts',
  'lastError',
  'deliveredAt',
  'walletTransactionId',
] as const;
