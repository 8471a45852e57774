import { type Author, byHost } from './auth/caller';
import type { ChangeDetails } from './changes.service';

/** The author and details of a change that the host made to a whole operator, from the command line. */
export const hostChange = (
  operatorId: string,
  details: Omit<ChangeDetails, 'subject' | 'subjectId'>,
): [Author, ChangeDetails] => [
  byHost(operatorId),
  { subject: 'operator', subjectId: operatorId, ...details },
];
