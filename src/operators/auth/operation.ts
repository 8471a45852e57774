import { applyDecorators, HttpCode, RequestMethod, SetMetadata, type Type } from '@nestjs/common';
import { METHOD_METADATA } from '@nestjs/common/constants';
import {
  ApiBearerAuth,
  ApiExtension,
  ApiExtraModels,
  ApiOperation,
  ApiResponse,
  getSchemaPath,
} from '@nestjs/swagger';
import { type RefusalCode, REFUSALS } from '../../infra/common';
import { Problem, PROBLEM_JSON } from '../../infra/http';
import type { Scope } from '../keys/scopes';
import type { Role } from './caller';

export const CALLERS = Symbol('callers');
export const SCOPE = Symbol('scope');

export const ANYONE: Role[] = [];
export const ANY_KEY: Role[] = ['operator', 'auditor'];
export const SESSION: Role[] = ['session'];
export const ANY_CALLER: Role[] = [...ANY_KEY, ...SESSION];

/** For a route that an auditor may not call. Any other that takes a key needs `read`. */
export const withScope = (scope: Exclude<Scope, 'read'>): Pick<Contract, 'callers' | 'scope'> => ({
  callers: ['operator'],
  scope,
});

export const SECURITY_SCHEMES = {
  operator: { name: 'operatorKey', label: 'an operator key' },
  auditor: { name: 'auditorKey', label: 'an auditor key' },
  session: { name: 'sessionToken', label: 'a session token' },
} as const;

export const labelOf = (callers: Role[]): string =>
  callers.map((role) => SECURITY_SCHEMES[role].label).join(' or ') || 'anyone';

interface Contract {
  id: string;
  summary: string;
  description?: string;
  callers: Role[];
  scope?: Scope;
  status?: 200 | 201 | 204;
  /** A class for JSON, or the media type of a file or stream. */
  returns?: Type<object> | string;
  /** Beyond those that any route can give. */
  refusals?: RefusalCode[];
  /** A repeat is answered with `Idempotent-Replayed`. */
  repeatable?: boolean;
}

/** A route's contract, from which both the guard and the OpenAPI document work. It goes above `@Get` or `@Post`. */
export function Operation(contract: Contract): MethodDecorator {
  const { id, summary, description, callers, status = 200 } = contract;
  const scope = callers.includes('auditor') ? 'read' : contract.scope;
  const calledBy = `Called by ${labelOf(callers)}.${scope ? ` A key needs the scope \`${scope}\`.` : ''}`;
  return (target, method, descriptor) =>
    applyDecorators(
      SetMetadata(CALLERS, callers),
      ...(scope ? [SetMetadata(SCOPE, scope), ApiExtension('x-scope', scope)] : []),
      HttpCode(status),
      ApiExtraModels(Problem),
      ApiOperation({
        operationId: id,
        summary,
        description: [description, calledBy].filter(Boolean).join('\n\n'),
        ...(callers.length === 0 && { security: [] }),
      }),
      ...callers.map((role) => ApiBearerAuth(SECURITY_SCHEMES[role].name)),
      success(status, contract),
      ...failures(refusalsOf(contract, descriptor.value as object)),
    )(target, method, descriptor);
}

const header = (description: string, type: string) => ({ description, schema: { type } });

function success(status: number, { returns, repeatable }: Contract): MethodDecorator {
  const body =
    typeof returns === 'string'
      ? { content: { [returns]: { schema: { type: 'string' } } } }
      : { type: returns };
  const replayed = header('`true` when the request had already taken effect.', 'string');
  return ApiResponse({
    status,
    description: returns ? 'Success.' : 'Done.',
    ...body,
    ...(repeatable && { headers: { 'Idempotent-Replayed': replayed } }),
  });
}

function refusalsOf({ callers, refusals = [] }: Contract, handler: object): RefusalCode[] {
  const codes: RefusalCode[] = ['invalid_request', 'unavailable', ...refusals];
  if (callers.length > 0) {
    codes.unshift('unauthenticated', 'session_expired', 'forbidden', 'rate_limited');
  }
  // Only GET has no body to refuse. Decorators apply upwards, so the method is already known.
  if (Reflect.getMetadata(METHOD_METADATA, handler) !== RequestMethod.GET) {
    codes.push('payload_too_large', 'unsupported_media_type');
  }
  return codes;
}

function failures(codes: RefusalCode[]): MethodDecorator[] {
  const statusOf = (code: RefusalCode) => REFUSALS[code][0];
  return [...new Set(codes.map(statusOf))].map((status) => {
    const given = codes.filter((code) => statusOf(code) === status);
    // Programs read a route's codes from the names of its examples.
    const examples = given.map(
      (code) => [code, { $ref: `#/components/examples/${code}` }] as const,
    );
    return ApiResponse({
      status,
      description: given.map((code) => `\`${code}\`: ${REFUSALS[code][1]}.`).join('\n\n'),
      content: {
        [PROBLEM_JSON]: {
          schema: { $ref: getSchemaPath(Problem) },
          examples: Object.fromEntries(examples),
        },
      },
      ...([429, 503].includes(status) && {
        headers: { 'Retry-After': header('Seconds to wait.', 'integer') },
      }),
    });
  });
}
