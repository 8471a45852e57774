import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { type Facts, Refusal, type RefusalCode, REFUSALS, timeOf } from '../common';
import { Logger } from '../config';
import { large, list, money, object, oneOfGrowing, small, text, time, uuid } from '../validation';
import { optional, Out } from './fields';

export const PROBLEM_JSON = 'application/problem+json';
export const SEND_JSON = 'Send the body as application/json.';
export const MAX_BODY_BYTES = 64 * 1024;

export class FieldError {
  @Out(text('bets[0].amount'), 'The field, header or parameter.') field!: string;
  @Out(text('bets[0].amount must be a whole number'), 'What to fix.') message!: string;
}

export class LimitReached {
  @Out(oneOfGrowing(['loss', 'stake']), 'What the limit counts.') kind!: string;
  @Out(oneOfGrowing(['day', 'week', 'month', 'session']), 'The limit’s period.') period!: string;
  @Out(money, 'The limit.') amount!: number;
  @Out(money, 'What may still be staked in this period.') remaining!: number;
  @Out(time, 'When the next period begins. Absent for a session’s cap.', optional)
  resetsAt?: string;
}

export class Problem implements Facts {
  @Out(text('urn:ventuno:problem:stale_step'), 'The code as a URI.') type!: string;
  @Out(
    text('The round is at another step'),
    'A summary, which is the same for every use of the code.',
  )
  title!: string;
  @Out(small(409), 'The HTTP status.') status!: number;
  @Out(text('The round is at step 2, not 1.'), 'What went wrong this time.') detail!: string;
  @Out(oneOfGrowing(Object.keys(REFUSALS)), 'The kind of error. Programs should act on this field.')
  code!: string;
  @Out(text('5c0e6f0e-1d0b-4b53'), 'The request’s id in the server’s log.') requestId!: string;
  @Out(list(object(FieldError)), 'Each field that is wrong.', optional) errors?: FieldError[];
  @Out(uuid, 'The round that caused the refusal.', optional)
  roundId?: string;
  @Out(small(2), 'The step that the round is at.', optional) step?: number;
  @Out(time, 'When to send the same request again.', optional) retryAt?: string;
  @Out(large(300), 'The balance, if it is known.', optional) balance?: number;
  @Out(large(100), 'The bonus money in `balance`, if the operator’s own wallet gave it.', optional)
  bonusBalance?: number;
  @Out(money, 'The stake or amount that the request needed.', optional) cost?: number;
  @Out(object(LimitReached), 'The player’s limit with the least remaining.', optional)
  limit?: LimitReached;

  @Out(
    text('Please log in again.'),
    'Words for the player, from the operator’s own wallet. Show them as plain text.',
    optional,
  )
  message?: string;

  @Out(text('money'), 'The scope that the key lacks.', optional) scope?: string;
}

export function problemOf(
  { code, message, extra: { retryAfterSeconds: _, ...facts } }: Refusal,
  requestId: string,
): Problem {
  const [status, title] = REFUSALS[code];
  return {
    type: `urn:ventuno:problem:${code}`,
    title,
    status,
    detail: message,
    code,
    requestId,
    ...facts,
  };
}

export function sendProblem(reply: FastifyReply, refusal: Refusal): void {
  const problem = problemOf(refusal, reply.request.id);
  const wait = refusal.extra.retryAfterSeconds ?? ([429, 503].includes(problem.status) ? 1 : 0);
  if (wait > 0) {
    void reply.header('Retry-After', Math.ceil(wait));
    problem.retryAt ??= timeOf(Date.now() + wait * 1000);
  }
  if (problem.status === 401) void reply.header('WWW-Authenticate', 'Bearer');
  void reply.removeHeader('Content-Disposition');
  void reply.status(problem.status).type(PROBLEM_JSON).send(JSON.stringify(problem));
}

const FRAMEWORK_REFUSALS: Record<number, [RefusalCode, string]> = {
  404: ['not_found', 'There is no such route.'],
  415: ['unsupported_media_type', SEND_JSON],
};

/** What Fastify or Nest turned down before a controller saw it. */
function frameworkRefusal(error: unknown, { request }: FastifyReply): Refusal | undefined {
  const { statusCode, message } = Object(error) as { statusCode?: number; message?: string };
  const status = error instanceof HttpException ? error.getStatus() : statusCode;
  if (status === undefined || status >= 500) return undefined;
  if (status === 413)
    return new Refusal(
      'payload_too_large',
      `A body may be at most ${request.routeOptions.bodyLimit} bytes.`,
    );
  return new Refusal(...(FRAMEWORK_REFUSALS[status] ?? ['invalid_request', `${String(message)}.`]));
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly logger: Logger) {}

  catch(error: unknown, host: ArgumentsHost): void {
    this.answer(error, host.switchToHttp().getResponse<FastifyReply>());
  }

  answer(error: unknown, reply: FastifyReply): void {
    const requestId = reply.request.id;
    const refusal = error instanceof Refusal ? error : frameworkRefusal(error, reply);
    if (!refusal) this.logger.error({ requestId, error }, 'request failed');
    else if (refusal.cause) this.logger.warn({ requestId, error: refusal.cause }, refusal.message);
    sendProblem(reply, refusal ?? new Refusal('internal_error', 'The server’s log has the cause.'));
  }
}
