import { type ArgumentsHost, Catch, type ExceptionFilter } from '@nestjs/common';
import { Refusal, UnreadableValue } from '../infra/common';
import { sendProblem } from '../infra/http';

export const askForAnotherPeriod = (why: string): Refusal =>
  new Refusal('invalid_request', `In this period, ${why}. Ask for another period.`);

/** Refuses any report that meets a row which was edited to hold an unreadable value. */
@Catch(UnreadableValue)
export class UnreadableRowFilter implements ExceptionFilter {
  catch({ message }: UnreadableValue, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse(), askForAnotherPeriod(message));
  }
}
