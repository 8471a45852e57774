export { Alarm } from './alarm.dto';
export { CallerGuard } from './auth/caller.guard';
export {
  type AnyCaller,
  type Author,
  byHost,
  Caller,
  ConfirmsSession,
  Ctx,
  type KeyCaller,
  type SessionCaller,
  SessionTokens,
} from './auth/caller';
export { hashOf, newCredential, PREFIXES } from './auth/credentials';
export {
  type Access,
  ANYONE,
  LOBBY,
  LOBBY_OR_SESSION,
  Operation,
  OPERATOR_HEADER,
  READ,
  SECURITY_SCHEMES,
  SESSION,
} from './auth/operation';
export { RateLimiter } from './auth/rate-limiter';
export {
  checkLive,
  IS_LIVE,
  IS_OPEN,
  type Liveness,
  LIVENESS,
  renewSessions,
  WAS_LIVE,
} from './auth/session-renewal';
export { Change, CHANGE_ACTIONS } from './change.entity';
export { type ChangeDetails, changeMade, ChangesService, insertChanges } from './changes.service';
export { CurrenciesService } from './currencies/currencies.service';
export { CurrencyView } from './currencies/currency.dto';
export { OwnCurrency } from './currencies/own-currency.entity';
export { hostChange } from './host-change';
export { ApiKey, isPartnerCopy, KEY_MAC } from './keys/api-key.entity';
export { KeyName, Revocation, viewOfKey } from './keys/key.dto';
export { findKeyName, holdKeys, isKeyRevoked, keyNameOf } from './keys/keys.repository';
export { KeysService } from './keys/keys.service';
export { PartnerCopiesService } from './keys/partner-copies.service';
export { RevocationsService, type Revoked } from './keys/revocations.service';
export { checkScope, ROLE_SCOPES, type Scope, SCOPES } from './keys/scopes';
export { markWebhooksDeleted, webhookDeleted } from './keys/webhook-deletion';
export {
  opening,
  OperatorChange,
  operatorName,
  OperatorStatus,
  OptionalReason,
  Reasoned,
  viewOfOperator,
} from './operator.dto';
export { DEMO_OPERATOR, type OpenOrClosed, Operator, partnerAccountOf } from './operator.entity';
export { OperatorsModule } from './operators.module';
export { OperatorsService } from './operators.service';
export { LossCap, lossCapIn, MAX_LOSS_CAPS, paceUnder, Policy } from './policy.dto';
