import { Module } from '@nestjs/common';
import { GrantsController } from './grants.controller';
import { GrantsService } from './grants.service';

@Module({ controllers: [GrantsController], providers: [GrantsService], exports: [GrantsService] })
export class PromotionsModule {}
