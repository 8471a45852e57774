import { Module } from '@nestjs/common';
import { SessionTokens } from '../access/caller';
import { PlayersController } from './players.controller';
import { Protection } from './protection';
import { Sessions } from './sessions';
import { Tokens } from './tokens';

@Module({
  controllers: [PlayersController],
  providers: [Sessions, Protection, Tokens, { provide: SessionTokens, useExisting: Tokens }],
  exports: [Sessions, Protection, Tokens, SessionTokens],
})
export class SessionsModule {}
