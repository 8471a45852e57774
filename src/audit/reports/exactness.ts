import { UnreadableValue } from '../../platform/database/faults';
import { Refusal } from '../../platform/refusal';

export const askForLess = (why: string): Refusal =>
  new Refusal('invalid_request', `Ask for another period: in this one ${why}.`);

/** A report's figures are exact, or it is refused. */
export async function exactOrRefused<Report>(report: Promise<Report>): Promise<Report> {
  try {
    return await report;
  } catch (error) {
    throw error instanceof UnreadableValue ? askForLess(error.message) : error;
  }
}

/** For sums that are added up here and not in Postgres. None of their terms is negative. */
export function checkExact(sums: Record<string, number>): void {
  for (const [name, sum] of Object.entries(sums)) {
    if (!Number.isSafeInteger(sum)) throw askForLess(`the total of ${name} is out of range`);
  }
}
