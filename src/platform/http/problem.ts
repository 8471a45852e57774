import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Log } from '../log';
import { Refusal, type RefusalCode, REFUSALS } from '../refusal';
import { optional, Out } from './fields';
import { list, object, oneOfGrowing, small, text } from './kinds';

export const PROBLEM_JSON = 'application/problem+json';
export const SEND_JSON = 'Send the body as application/json.';
export const MAX_BODY_BYTES = 64 * 1024;

export class FieldError {
  @Out(text('bets[0].amount'), 'The field, header or parameter.') field!: string;
  @Out(text('bets[0].amount must be a whole number'), 'What to fix.') message!: string;
}

export class Problem {
  @Out(text('urn:ventuno:problem:stale_step'), 'The code as a URI.') type!: string;
  @Out(text('The round is at another step'), 'The same for every use of the code.') title!: string;
  @Out(small(409), 'The HTTP status.') status!: number;
  @Out(text('The round is at step 2, not 1.'), 'What went wrong this time.') detail!: string;
  @Out(oneOfGrowing(Object.keys(REFUSALS)), 'What programs should act on.') code!: string;
  @Out(text('5c0e6f0e-1d0b-4b53'), 'Finds the request in the server’s log.') requestId!: string;
  @Out(list(object(FieldError)), 'Each field that is wrong.', optional) errors?: FieldError[];
}

export function problemOf({ code, message, extra }: Refusal, requestId: string): Problem {
  const [status, title] = REFUSALS[code];
  const type = `urn:ventuno:problem:${code}`;
  return { type, title, status, detail: message, code, requestId, errors: extra.errors };
}

export function sendProblem(reply: FastifyReply, refusal: Refusal): void {
  const problem = problemOf(refusal, reply.request.id);
  const wait = refusal.extra.retryAfterSeconds ?? ([429, 503].includes(problem.status) ? 1 : 0);
  if (wait > 0) void reply.header('Retry-After', Math.ceil(wait));
  if (problem.status === 401) void reply.header('WWW-Authenticate', 'Bearer');
  void reply.removeHeader('Content-Disposition');
  void reply.status(problem.status).type(PROBLEM_JSON).send(JSON.stringify(problem));
}

const FRAMEWORK_REFUSALS: Record<number, [RefusalCode, string]> = {
  404: ['not_found', 'There is no such route.'],
  413: ['payload_too_large', `A body may be at most ${MAX_BODY_BYTES} bytes.`],
  415: ['unsupported_media_type', SEND_JSON],
};

/** What Fastify or Nest turned down before a controller saw it. */
function frameworkRefusal(error: unknown): Refusal | undefined {
  const { statusCode, message } = Object(error) as { statusCode?: number; message?: string };
  const status = error instanceof HttpException ? error.getStatus() : statusCode;
  if (status === undefined || status >= 500) return undefined;
  return new Refusal(...(FRAMEWORK_REFUSALS[status] ?? ['invalid_request', `${String(message)}.`]));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    this.answer(error, host.switchToHttp().getResponse<FastifyReply>());
  }

  answer(error: unknown, reply: FastifyReply): void {
    const requestId = reply.request.id;
    const refusal = error instanceof Refusal ? error : frameworkRefusal(error);
    if (!refusal) this.log.error({ requestId, error }, 'request failed');
    else if (refusal.cause) this.log.warn({ requestId, error: refusal.cause }, refusal.message);
    sendProblem(reply, refusal ?? new Refusal('internal_error', 'The fault is in the log.'));
  }
}
