import type { Author, ChangeDetails } from '../operators';

/** The author and details of a change that the host made to a whole operator, from the command line. */
export const hostChange = (
  operatorId: string,
  details: Omit<ChangeDetails, 'subject' | 'subjectId'>,
): [Author, ChangeDetails] => [
  { operatorId, keyId: null },
  { subject: 'operator', subjectId: operatorId, ...details },
];
