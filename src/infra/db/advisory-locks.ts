/** PostgreSQL's advisory locks share one set of numbers, so all of them are listed here. */
export const ADVISORY_LOCKS = {
  migration: 21_000_001,
  sealing: 21_000_002,
  rollups: 21_000_003,
  issuing: 21_000_004,
};
