import { createParamDecorator, type ExecutionContext, Param } from '@nestjs/common';
import { ApiHeader, ApiParam } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { invalidField, Refusal } from '../common';
import { type Kind, matching, uuid } from '../validation';

/** Lets a parameter's decorator also describe the parameter in the OpenAPI document. */
export const described =
  (parameter: ParameterDecorator, description: MethodDecorator): ParameterDecorator =>
  (target, method = '', index) => {
    parameter(target, method, index);
    description(target, method, Object.getOwnPropertyDescriptor(target, method) ?? {});
  };

export function Path(name: string, kind: Kind, description: string): ParameterDecorator {
  const transform = (value: string) => {
    if (kind.holds(value)) return kind.normalize ? kind.normalize(value as never) : value;
    // The server makes these ids, so any other text simply names nothing.
    if (kind === uuid) throw new Refusal('not_found', `There is nothing with this ${name}.`);
    throw invalidField(name, `must be ${kind.expected}`);
  };
  return described(
    Param(name, { transform }),
    ApiParam({ name, description, schema: kind.schema }),
  );
}

const KEY_HEADER = 'Idempotency-Key';
/** Its example is how Postman, and `/docs`, are told to make a new one. */
const key = matching(/^[!-~]{1,255}$/, '1 to 255 visible ASCII characters', '{{$guid}}');

const readKey = createParamDecorator((_: unknown, context: ExecutionContext) => {
  const value = context.switchToHttp().getRequest<FastifyRequest>().headers['idempotency-key'];
  if (!key.holds(value)) throw invalidField(KEY_HEADER, `must be a header of ${key.expected}`);
  return value;
});

export const IdempotencyKey = (): ParameterDecorator =>
  described(
    readKey(),
    ApiHeader({
      name: KEY_HEADER,
      description:
        'Use a new key for each request. Use the same key when you send that request again.',
      required: true,
      schema: key.schema,
    }),
  );

export interface Repeatable<Body> {
  body: Body;
  /** The request had already taken effect. */
  replayed: boolean;
}

export function bodyOf<Body>(reply: FastifyReply, { body, replayed }: Repeatable<Body>): Body {
  if (replayed) void reply.header('Idempotent-Replayed', 'true');
  return body;
}
