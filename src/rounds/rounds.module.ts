import { Module } from '@nestjs/common';
import { PlayersModule } from '../players';
import { TablesModule } from '../tables';
import { WalletModule } from '../wallet';
import { HistoryService } from './history.service';
import { InstancesRepository } from './instances.repository';
import { CommandsService } from './play/commands.service';
import { CommitsService } from './play/commits.service';
import { DeadlinesRepository } from './play/deadlines.repository';
import { DeadlinesService } from './play/deadlines.service';
import { SituationsService } from './play/situations.service';
import { EvidenceService } from './receipts/evidence.service';
import { ReceiptsService } from './receipts/receipts.service';
import { RecordsService } from './records.service';
import { RoundsController } from './rounds.controller';
import { RoundsRepository } from './rounds.repository';
import { RoundsService } from './rounds.service';
import { SeedSource, SeedsService } from './seeds.service';
import { ViewsService } from './views.service';
import { EditedRoundsService } from './voids/edited-rounds.service';
import { StakesRepository } from './voids/stakes.repository';
import { VoidsController } from './voids/voids.controller';
import { VoidsService } from './voids/voids.service';

const EXPORTED = [
  InstancesRepository,
  RoundsRepository,
  CommandsService,
  ReceiptsService,
  RecordsService,
  SeedsService,
  ViewsService,
  VoidsService,
];

@Module({
  imports: [TablesModule, WalletModule, PlayersModule],
  controllers: [RoundsController, VoidsController],
  providers: [
    ...EXPORTED,
    RoundsService,
    HistoryService,
    EvidenceService,
    SituationsService,
    CommitsService,
    DeadlinesService,
    DeadlinesRepository,
    EditedRoundsService,
    StakesRepository,
    SeedSource,
  ],
  exports: EXPORTED,
})
export class RoundsModule {}
