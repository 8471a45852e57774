import { hash } from 'node:crypto';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { canonicalJson } from '../../evidence';
import { Refusal } from '../common';
import { described } from './parameters';

const etagOf = (state: object): string =>
  `"${hash('sha256', canonicalJson(state), 'base64url').slice(0, 22)}"`;

/** `state` is the part of the body that a caller can edit. */
export function withEtag<Body extends object>(
  reply: FastifyReply,
  body: Body,
  state: object = body,
): Body {
  void reply.header('ETag', etagOf(state));
  return body;
}

const readIfMatch = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<FastifyRequest>().headers['if-match'],
);

export const IfMatch = (): ParameterDecorator =>
  described(
    readIfMatch(),
    ApiHeader({
      name: 'If-Match',
      description:
        'The `ETag` of your last `GET`. The request is refused if somebody has made a change since then.',
      required: false,
      schema: { type: 'string' },
    }),
  );

/** What a write would do. `shown` is the state that a GET gives its `ETag`, if that is not `before`. */
interface Write {
  before: object | null;
  after: object;
  shown?: object;
}

/**
 * Refuses a write whose `If-Match` is out of date. It returns false if the write has the header and
 * would change nothing, so that a repeat after a lost reply succeeds and is not recorded twice.
 */
export function shouldWrite(ifMatch: string | undefined, { before, after, shown }: Write): boolean {
  if (ifMatch === undefined) return true;
  if (before && etagOf(before) === etagOf(after)) return false;
  // A proxy that compresses replies marks their tags as weak.
  const tags = ifMatch.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
  if (before && (tags.includes('*') || tags.includes(etagOf(shown ?? before)))) return true;
  throw new Refusal(
    'precondition_failed',
    'Somebody has changed this since you read it. Read it again, and then decide on your change.',
  );
}
