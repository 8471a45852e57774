import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { ROUTE_ARGS_METADATA } from '@nestjs/common/constants';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum';
import type { FastifyRequest } from 'fastify';
import { unknownField } from './validation';

/** The validation pipe never sees a body or query that its route does not take. */
@Injectable()
export class StrayInputGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const { body, query } = context.switchToHttp().getRequest<FastifyRequest>();
    refuseUnlessTaken(context, RouteParamtypes.BODY, body);
    refuseUnlessTaken(context, RouteParamtypes.QUERY, query);
    return true;
  }
}

function refuseUnlessTaken(context: ExecutionContext, part: RouteParamtypes, given: unknown): void {
  const [field] = Object.keys(given ?? {});
  if (field === undefined) return;
  const taken = Reflect.getMetadata(
    ROUTE_ARGS_METADATA,
    context.getClass(),
    context.getHandler().name,
  ) as object | undefined;
  if (!Object.keys(taken ?? {}).some((key) => key.startsWith(`${part}:`)))
    throw unknownField(field);
}
