import { applyDecorators, HttpCode, RequestMethod, SetMetadata, type Type } from '@nestjs/common';
import { METHOD_METADATA } from '@nestjs/common/constants';
import {
  ApiBearerAuth,
  ApiExtension,
  ApiExtraModels,
  ApiHeader,
  ApiOperation,
  ApiResponse,
  getSchemaPath,
} from '@nestjs/swagger';
import { type RefusalCode, REFUSALS } from '../../infra/common';
import { Problem, PROBLEM_JSON } from '../../infra/http';
import { allows, ROLE_SCOPES, type Scope, widerThan } from '../keys/scopes';

export const ACCESS = Symbol('access');

/** Who may call a route: a key with `scope`, a session, or both. If neither field is set, anyone may. */
export interface Access {
  scope?: Scope;
  allowsSession?: boolean;
  /** An operator's own key is refused. */
  needsPartner?: boolean;
  /** What a partner's key acts on. By default that is the operator in the header, which must then be sent. */
  actsOn?: 'partner' | 'either';
}

export const OPERATOR_HEADER = 'Ventuno-Operator';

export const ANYONE: Access = {};
export const SESSION: Access = { allowsSession: true };
export const READ: Access = { scope: 'read' };
export const LOBBY: Access = { scope: 'lobby' };
export const LOBBY_OR_SESSION: Access = { ...LOBBY, ...SESSION };

/** A read-only key has its own scheme in the OpenAPI document, so that a generated client can hold both keys. */
export const SECURITY_SCHEMES = {
  operatorKey: 'an operator key',
  auditorKey: 'an auditor key',
  sessionToken: 'a session token',
};

const schemesOf = ({ scope, allowsSession, needsPartner }: Access) =>
  [
    scope && 'operatorKey',
    scope && allows(ROLE_SCOPES.auditor, scope) && !needsPartner && 'auditorKey',
    allowsSession && 'sessionToken',
  ].filter(Boolean) as (keyof typeof SECURITY_SCHEMES)[];

export const labelOf = (access: Access): string =>
  schemesOf(access)
    .map((name) => SECURITY_SCHEMES[name])
    .join(' or ') || 'anyone';

function describeAccess({ scope, allowsSession, needsPartner }: Access): string {
  const credentials = [
    scope &&
      `${needsPartner ? 'a partner’s' : 'an API'} key with the scope ${[scope, ...widerThan(scope)].map((each) => `\`${each}\``).join(' or ')}`,
    allowsSession && SECURITY_SCHEMES.sessionToken,
  ].filter(Boolean);
  return `Needs ${credentials.join(', or ') || 'no key or token'}.`;
}

interface Contract {
  id: string;
  summary: string;
  description?: string;
  access: Access;
  status?: 200 | 201 | 204;
  /** A class for JSON, or the media type of a file or stream. */
  returns?: Type<object> | string;
  /** The route's own refusals. Those that any route can give are added. */
  refusals?: RefusalCode[];
  /** A repeat is answered with `Idempotent-Replayed`. */
  repeatable?: boolean;
  /** The route answers 201 in place of 200 if it made something new. */
  mayCreate?: boolean;
  /** The reply has an `ETag`, for the `If-Match` of a later change. */
  hasEtag?: boolean;
}

const takesOperator = ({ scope, actsOn }: Access) => scope !== undefined && actsOn !== 'partner';

const OperatorHeader = ApiHeader({
  name: OPERATOR_HEADER,
  description:
    'With a partner’s key: the operator to act for. An operator’s own key needs no such header.',
  required: false,
  schema: { type: 'string' },
});

/** A route's contract, from which both the guard and the OpenAPI document work. It goes above `@Get` or `@Post`. */
export function Operation(contract: Contract): MethodDecorator {
  const { id, summary, description, access, status = 200 } = contract;
  const [{ scope }, schemes] = [access, schemesOf(access)];
  return (target, method, descriptor) =>
    applyDecorators(
      SetMetadata(ACCESS, access),
      ...(scope ? [ApiExtension('x-scope', scope)] : []),
      ...(takesOperator(access) ? [OperatorHeader] : []),
      HttpCode(status),
      ApiExtraModels(Problem),
      ApiOperation({
        operationId: id,
        summary,
        description: [description, describeAccess(access)].filter(Boolean).join('\n\n'),
        ...(schemes.length === 0 && { security: [] }),
      }),
      ...schemes.map((name) => ApiBearerAuth(name)),
      success(status, contract),
      ...(contract.mayCreate ? [success(201, contract)] : []),
      ...failures(refusalsOf(contract, descriptor.value as object)),
    )(target, method, descriptor);
}

const header = (description: string, type: string) => ({ description, schema: { type } });

function success(status: number, { returns, repeatable, hasEtag }: Contract): MethodDecorator {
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
    ...(hasEtag && {
      headers: { ETag: header('Send this as `If-Match` with a change.', 'string') },
    }),
  });
}

function refusalsOf({ access, refusals = [] }: Contract, handler: object): RefusalCode[] {
  const codes: RefusalCode[] = ['invalid_request', 'unavailable', ...refusals];
  if (schemesOf(access).length > 0) {
    codes.unshift('unauthenticated', 'session_expired', 'forbidden', 'rate_limited');
  }
  if (takesOperator(access)) codes.push('not_found');
  // Only GET has no body to refuse. Decorators apply upwards, so the method is already known.
  if (Reflect.getMetadata(METHOD_METADATA, handler) !== RequestMethod.GET) {
    codes.push('payload_too_large', 'unsupported_media_type');
  }
  return codes;
}

function failures(codes: RefusalCode[]): MethodDecorator[] {
  const statusOf = (code: RefusalCode) => REFUSALS[code][0];
  return [...new Set(codes.map(statusOf))].map((status) => {
    const given = [...new Set(codes)].filter((code) => statusOf(code) === status);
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
