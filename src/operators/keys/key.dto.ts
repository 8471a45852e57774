import { ApiSchema } from '@nestjs/swagger';
import { In, optional, orNull, Out, PageOf, toDto } from '../../infra/http';
import {
  flag,
  keyName,
  list,
  object,
  oneOfGrowing,
  reason,
  slug,
  text,
  time,
  uuid,
} from '../../infra/validation';
import { Reasoned } from '../operator.dto';
import { type ApiKey, scopesOf } from './api-key.entity';
import { type Scope, SCOPES } from './scopes';

const scope = oneOfGrowing(SCOPES);

export const KeyName = () => Out(keyName, 'That key’s name, if it has one.', orNull);

export class NewKey {
  @In(keyName, 'Who or what holds the key. The audit shows this.') name!: string;
  @In(
    list(scope, { minItems: 1, maxItems: 16 }),
    'What the key may do. The caller must have each of these scopes.',
  )
  scopes!: Scope[];
  @In(
    time,
    'When the key stops working. The default is the caller’s own expiry, and a later time is refused.',
    optional,
  )
  expiresAt?: string;

  @In(reason, 'Why, for the auditor.', optional) reason?: string;
}

export class Revocation extends Reasoned {
  @In(
    flag,
    'Keep the sessions, keys and webhooks that the key made. Use this to replace a key that has not leaked.',
    optional,
  )
  keepIssued?: boolean;
}

@ApiSchema({ name: 'Key' })
export class KeyView {
  @Out(uuid, 'The key’s id, which is not a secret.') id!: string;
  @Out(keyName, 'Who or what holds the key.', orNull) name!: string | null;
  @Out(list(scope), 'What the key may do.') scopes!: Scope[];
  @Out(
    slug('aggregator'),
    'The partner that holds the key. Null for an operator’s own key.',
    orNull,
  )
  partnerId!: string | null;
  @Out(time, 'When the key was made.') createdAt!: string;
  @Out(time, 'When the key stops working.', orNull) expiresAt!: string | null;
  @Out(time, 'When the key was revoked.', orNull) revokedAt!: string | null;
}

export class CreatedKey extends KeyView {
  @Out(text('vk_Zk3v0c9yq1'), 'The key. It is shown only once.') key!: string;
}

export class RevokedKey extends KeyView {
  @Out(
    list(object(KeyView)),
    'The other keys that this request revoked. The key made them, directly or through other keys.',
  )
  revokedKeys!: KeyView[];
  @Out(list(uuid), 'The sessions that this request ended.') endedSessionIds!: string[];
  @Out(list(uuid), 'The webhooks that this request deleted.') deletedWebhookIds!: string[];
}

export class KeyPage extends PageOf(KeyView) {}

export const viewOfKey = (key: ApiKey) => toDto(KeyView, { ...key, scopes: scopesOf(key) });
