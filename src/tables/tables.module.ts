import { Module } from '@nestjs/common';
import { AnalysesRepository } from './analyses.repository';
import { AnalysesService } from './analyses.service';
import { GamesRepository } from './games.repository';
import { GamesService } from './games.service';
import { GamesController } from './games.controller';
import { TableVersionsRepository } from './table-versions.repository';
import { TableVersionsService } from './table-versions.service';
import { TablesRepository } from './tables.repository';
import { TablesService } from './tables.service';
import { TablesController } from './tables.controller';

@Module({
  controllers: [GamesController, TablesController],
  providers: [
    AnalysesRepository,
    GamesRepository,
    TablesRepository,
    TableVersionsRepository,
    AnalysesService,
    GamesService,
    TablesService,
    TableVersionsService,
  ],
  exports: [AnalysesService, GamesService, TablesService, TableVersionsService],
})
export class TablesModule {}
