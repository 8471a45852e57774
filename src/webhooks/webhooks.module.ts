import { Module } from '@nestjs/common';
import { PlayersModule } from '../players';
import { RoundsModule } from '../rounds';
import { CollectorService } from './collector.service';
import { DispatcherService } from './dispatcher.service';
import { EndpointsService } from './endpoints.service';
import { DeliveryPrunerService } from './pruner.service';
import { RefusedStakesService } from './refused-stakes.service';
import { BooksSource } from './sources/books.source';
import { CreditsSource } from './sources/credits.source';
import { LimitsSource } from './sources/limits.source';
import { RoundsSource } from './sources/rounds.source';
import { WebhooksController } from './webhooks.controller';
import { WebhooksService } from './webhooks.service';

const EXPORTED = [WebhooksService, CollectorService];

@Module({
  imports: [PlayersModule, RoundsModule],
  controllers: [WebhooksController],
  providers: [
    ...EXPORTED,
    EndpointsService,
    DispatcherService,
    DeliveryPrunerService,
    RefusedStakesService,
    RoundsSource,
    BooksSource,
    CreditsSource,
    LimitsSource,
  ],
  exports: EXPORTED,
})
export class WebhooksModule {}
