import { ApiSchema } from '@nestjs/swagger';
import { In, optional, orNull, Out, PageOf, toDto } from '../../infra/http';
import {
  flag,
  keyName,
  list,
  object,
  oneOfGrowing,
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
  @In(keyName, 'Who or what holds it. The audit shows this.') name!: string;
  @In(list(scope, { minItems: 1, maxItems: 16 }), 'No more than the caller’s own.')
  scopes!: Scope[];
  @In(time, 'No later than the caller’s own, which is the default.', optional) expiresAt?: string;
}

export class Revocation extends Reasoned {
  @In(
    flag,
    'For a routine replacement: the key’s sessions and the keys that it made stay in force.',
    optional,
  )
  keepIssued?: boolean;
}

@ApiSchema({ name: 'Key' })
export class KeyView {
  @Out(uuid, 'Its id, which opens nothing.') id!: string;
  @Out(keyName, 'Who or what holds it.', orNull) name!: string | null;
  @Out(list(scope), 'What it may do.') scopes!: Scope[];
  @Out(time, 'When it was made.') createdAt!: string;
  @Out(time, 'From then on it is refused.', orNull) expiresAt!: string | null;
  @Out(time, 'Null unless it was revoked.', orNull) revokedAt!: string | null;
}

export class CreatedKey extends KeyView {
  @Out(text('vk_Zk3v0c9yq1'), 'The key. It is shown this once.') key!: string;
}

export class RevokedKey extends KeyView {
  @Out(
    list(object(KeyView)),
    'The keys that this request revoked with it: those that it made, and theirs in turn.',
  )
  revokedKeys!: KeyView[];
  @Out(list(uuid), 'The sessions that this request ended.') endedSessionIds!: string[];
}

export class KeyPage extends PageOf(KeyView) {}

export const viewOfKey = (key: ApiKey) => toDto(KeyView, { ...key, scopes: scopesOf(key) });
