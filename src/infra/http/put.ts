import type { Type } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { invalidField } from '../common';
import { In, inputsOf, optional, outputsOf } from './fields';

/** Lets a request be a copy of a reply. Each field of `view` that the request lacks is checked, and has no effect. */
export const AcceptsFieldsOf =
  (view: Type<object>): ClassDecorator =>
  (target) => {
    const prototype = target.prototype as object;
    for (const [name, kind] of outputsOf(view.prototype as object)) {
      if (inputsOf(prototype).has(name)) continue;
      const description = 'Ignored, because the server works this out.';
      In({ ...kind, shape: undefined }, description, optional)(prototype, name);
    }
  };

/** The body of a PUT need not repeat the id in its path. */
export function withId<Body extends { id?: string }>(id: string, body: Body): Body {
  if ((body.id ?? id) !== id) throw invalidField('id', `must be ${id}, as in the path`);
  return { ...body, id };
}

export interface PutResult<Body> {
  body: Body;
  isNew: boolean;
}

export function answerPut<Body>(reply: FastifyReply, { body, isNew }: PutResult<Body>): Body {
  void reply.status(isNew ? 201 : 200);
  return body;
}
