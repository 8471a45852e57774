import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { found, invalidField, Refusal } from '../../infra/common';
import { Settings } from '../../infra/config';
import { KeysService } from '../keys/keys.service';
import { checkScope } from '../keys/scopes';
import { operatorName } from '../operator.dto';
import { DEMO_OPERATOR } from '../operator.entity';
import { type AnyCaller, CONFIRMS_SESSION, SessionTokens } from './caller';
import { hashOf, PREFIXES } from './credentials';
import { FailedAuthThrottle } from './failed-auth-throttle';
import { ACCESS, type Access, labelOf, OPERATOR_HEADER } from './operation';
import { KEY_ALLOWANCE, RateLimiter } from './rate-limiter';

/** Guards every route. A route without an `@Operation` fails, so none is left open by mistake. */
@Injectable()
export class CallerGuard implements CanActivate {
  constructor(
    private readonly keys: KeysService,
    private readonly tokens: SessionTokens,
    private readonly limiter: RateLimiter,
    private readonly throttle: FailedAuthThrottle,
    private readonly settings: Settings,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const handler = context.getHandler();
    const access = Reflect.getMetadata(ACCESS, handler) as Access;
    if (!access.scope && !access.allowsSession) return true;

    const request = context.switchToHttp().getRequest<FastifyRequest & { caller: AnyCaller }>();
    const named = request.headers[OPERATOR_HEADER.toLowerCase()]?.toString() || undefined;
    const caller = await this.identify(request.headers.authorization, named);
    if (!caller || (caller.operatorId === DEMO_OPERATOR && !this.settings.demo)) {
      const detail = `Send "Authorization: Bearer" with ${labelOf(access)}. It must not have expired or been revoked.`;
      throw new Refusal('unauthenticated', detail);
    }
    if (caller.type === 'session' && !Reflect.hasOwnMetadata(CONFIRMS_SESSION, handler)) {
      await this.tokens.confirm(caller);
    }
    if (caller.type === 'key' && access.scope) checkScope(caller.scopes, access.scope);
    else if (caller.type === 'key' || !access.allowsSession) {
      const given = caller.type === 'key' ? 'a key' : 'a session token';
      throw new Refusal('forbidden', `This route needs ${labelOf(access)}, not ${given}.`);
    }
    if (access.needsPartner && !(caller.type === 'key' && caller.partnerId))
      throw new Refusal(
        'forbidden',
        'This route needs a partner’s key, and not an operator’s own key.',
      );
    request.caller = access.actsOn === 'partner' ? caller : await this.actAt(named, caller, access);
    return true;
  }

  /** Another partner's operator gets the same answer as an operator that does not exist. */
  private async actAt(named: string | undefined, caller: AnyCaller, { actsOn }: Access) {
    const isPartner = caller.type === 'key' && caller.partnerId !== null;
    if (named === undefined) {
      if (!isPartner || actsOn === 'either') return caller;
      throw invalidField(
        OPERATOR_HEADER,
        'must be a header that names one of the partner’s operators',
      );
    }
    if (!operatorName.holds(named))
      throw invalidField(OPERATOR_HEADER, `must be ${operatorName.expected}`);
    const acting = isPartner ? await this.keys.findCallerAt(named, caller) : caller;
    return found(acting?.operatorId === named ? acting : null, `operator ${named}`);
  }

  private async identify(authorization = '', named?: string): Promise<AnyCaller | null> {
    const credential = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!credential) return null;
    const hash = hashOf(credential);
    const isToken = credential.startsWith(PREFIXES.token);
    // This comes before the look-up, so that a flood costs the database nothing.
    if (isToken || named === undefined)
      await this.limiter.consume(hash, isToken ? 1 : KEY_ALLOWANCE);
    else await this.limiter.consumeAt(named, hash);
    if (isToken) {
      const looksGenuine = () => this.tokens.looksGenuine(credential);
      return this.throttle.identify(hash, () => this.tokens.findCaller(hash), looksGenuine);
    }
    const key = await this.throttle.identify(hash, () => this.keys.findCaller(hash));
    // An operator's own key has one allowance, whether or not it sends the header.
    if (named !== undefined && key && !key.partnerId)
      await this.limiter.consume(hash, KEY_ALLOWANCE);
    return key;
  }
}
