import { Module } from '@nestjs/common';
import { PlayersModule } from '../players';
import { PromotionsModule } from '../promotions';
import { TablesModule } from '../tables';
import { WalletModule } from '../wallet';
import { HistoryService } from './history.service';
import { InstancesRepository } from './instances.repository';
import { CommandQueue } from './play/command-queue';
import { CommandsService } from './play/commands.service';
import { DeadlinesService } from './play/deadlines.service';
import { PlayStateRepository } from './play/play-state.repository';
import { PlayStateService } from './play/play-state.service';
import { RepairsService } from './play/repairs.service';
import { EvidenceService } from './receipts/evidence.service';
import { ReceiptsService } from './receipts/receipts.service';
import { RecordsService } from './records.service';
import { RoundsController } from './rounds.controller';
import { RoundsRepository } from './rounds.repository';
import { RoundsService } from './rounds.service';
import { SeedSource, SeedsService } from './seeds.service';
import { ViewsService } from './views.service';
import { EditedRoundsService } from './voids/edited-rounds.service';
import { VoidsController } from './voids/voids.controller';
import { VoidsService } from './voids/voids.service';

const EXPORTED = [
  RoundsService,
  InstancesRepository,
  RoundsRepository,
  CommandsService,
  PlayStateService,
  RepairsService,
  ReceiptsService,
  RecordsService,
  SeedsService,
  ViewsService,
  VoidsService,
];

@Module({
  imports: [TablesModule, WalletModule, PlayersModule, PromotionsModule],
  controllers: [RoundsController, VoidsController],
  providers: [
    ...EXPORTED,
    HistoryService,
    EvidenceService,
    PlayStateRepository,
    CommandQueue,
    DeadlinesService,

    EditedRoundsService,

    SeedSource,
  ],
  exports: EXPORTED,
})
export class RoundsModule {}
