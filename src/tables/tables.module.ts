import { Module } from '@nestjs/common';
import { AnalysesService } from './analyses.service';
import { GamesService } from './games.service';
import { GamesController } from './games.controller';
import { TableVersionsService } from './table-versions.service';
import { TablesService } from './tables.service';
import { TablesController } from './tables.controller';

@Module({
  controllers: [GamesController, TablesController],
  providers: [AnalysesService, GamesService, TablesService, TableVersionsService],
  exports: [AnalysesService, GamesService, TablesService, TableVersionsService],
})
export class TablesModule {}
