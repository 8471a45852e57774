/** The kinds of thing that a recorded change can be about. */
export const SUBJECTS = [
  'table',
  'game',
  'key',
  'player',
  'wallet',
  'operator',
  'round',
  'currency',
  'theme',
  'language',
  'webhook',
] as const;
