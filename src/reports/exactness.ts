import { Refusal, UnreadableValue } from '../infra/common';

export const askForLess = (why: string): Refusal =>
  new Refusal('invalid_request', `Ask for another period: in this one ${why}.`);

/** A report is refused if it lists a row that was edited to hold an unreadable value. */
export async function exactOrRefused<Report>(report: Promise<Report>): Promise<Report> {
  try {
    return await report;
  } catch (error) {
    throw error instanceof UnreadableValue ? askForLess(error.message) : error;
  }
}
