import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { PageQuery, Path } from '../../infra/http';
import { uuid } from '../../infra/validation';
import { Caller, type KeyCaller } from '../auth/caller';
import { type Access, Operation, READ } from '../auth/operation';
import { CreatedKey, KeyPage, KeyView, NewKey, Revocation, RevokedKey, viewOfKey } from './key.dto';
import { KeysService } from './keys.service';
import { RevocationsService } from './revocations.service';

/** Without the operator's header, a partner's key manages the partner's own keys. */
const KEYS: Access = { scope: 'keys', actsOn: 'either' };

@ApiTags('Keys')
@Controller('keys')
export class KeysController {
  constructor(
    private readonly keys: KeysService,
    private readonly revocations: RevocationsService,
  ) {}

  @Operation({
    id: 'listKeys',
    summary: 'List the operator’s keys',
    access: KEYS,
    returns: KeyPage,
  })
  @Get()
  list(@Caller() caller: KeyCaller, @Query() query: PageQuery) {
    return this.keys.page(caller.operatorId, query);
  }

  @Operation({
    id: 'createKey',
    summary: 'Make a key, with some or all of the caller’s scopes',
    access: KEYS,
    status: 201,
    returns: CreatedKey,
  })
  @Post()
  create(@Caller() caller: KeyCaller, @Body() asked: NewKey) {
    return this.keys.grant(caller, asked);
  }

  @Operation({
    id: 'getCurrentKey',
    summary: 'Read the caller’s own key, with its scopes',
    access: { ...READ, actsOn: 'either' },
    returns: KeyView,
  })
  @Get('current')
  current(@Caller() caller: KeyCaller) {
    return this.keys.get(caller);
  }

  @Operation({
    id: 'revokeKey',
    summary: 'Stop a key from working, at once and permanently',
    description:
      'The key’s sessions end too, and its webhooks are deleted. The keys that it made are revoked in the same way, even if the caller’s own key is among them. If you sent `keepIssued` earlier, revoke the key again without it to end what the key issued.',
    access: KEYS,
    returns: RevokedKey,
    refusals: ['not_found'],
  })
  @Post(':keyId/revoke')
  async revoke(
    @Caller() { operatorId, keyId }: KeyCaller,
    @Path('keyId', uuid, 'The key.') id: string,
    @Body() revocation: Revocation,
  ): Promise<RevokedKey> {
    const { key, ...ended } = await this.revocations.revoke({ operatorId, id }, revocation, keyId);
    return { ...viewOfKey(key), ...ended, revokedKeys: ended.revokedKeys.map(viewOfKey) };
  }
}
