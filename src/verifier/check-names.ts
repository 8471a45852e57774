/** Every check, and what it means when it passes. */
export const CHECKS = {
  signature: 'the checkpoint is signed',
  lines: 'every announced line is there, once and in order',
  log: 'the signed log holds exactly these records',
  consistency: 'the log extends the kept checkpoint',
  filter: "every round matches the export's filter",
  uniqueness: 'no round id or server seed is repeated',
  whole: 'the export is the whole log',
  witnesses: 'enough witnesses have cosigned',
  books: 'the signed books hold exactly these entries, and match this log',
  terms: "every round's rules and terms are those of a logged table version",
  balances: 'transfers and rounds give the balances that the books state',
  gaps: 'no gap between rounds is unexplained',
  clocks: 'no early timeout is unexplained',
  exclusions: 'no stake was taken during an exclusion, and no bet during a closing',
  grants: 'every free chip that was bet had been granted',
  software: 'no server failed its self-check',
  receipts: 'every receipt is authentic, and none is contradicted',
  reports: "the server's reports for closed hours agree with the logs",
  commitment: 'every seed matches its commitment',
  cards: 'every card follows from the seeds',
  actions: 'every bet and decision was allowed',
  payouts: 'every payout follows from the rules',
};

export type CheckName = keyof typeof CHECKS;
