import { Module } from '@nestjs/common';
import { AnalysesRepository } from './analyses.repository';
import { AnalysesService } from './analyses.service';
import { GamesController } from './games.controller';
import { GamesRepository } from './games.repository';
import { GamesService } from './games.service';
import { ReturnFloorService } from './return-floor.service';
import { TableVersionsRepository } from './table-versions.repository';
import { TableVersionsService } from './table-versions.service';
import { TablesController } from './tables.controller';
import { TablesRepository } from './tables.repository';
import { TablesService } from './tables.service';

@Module({
  controllers: [GamesController, TablesController],
  providers: [
    AnalysesRepository,
    GamesRepository,
    TablesRepository,
    TableVersionsRepository,
    AnalysesService,
    GamesService,
    ReturnFloorService,
    TablesService,
    TableVersionsService,
  ],
  exports: [GamesService, ReturnFloorService, TablesService, TableVersionsService],
})
export class TablesModule {}
