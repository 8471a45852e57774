import { Module } from '@nestjs/common';
import { ThemesModule } from '../themes';
import { AnalysesService } from './analyses.service';
import { GamesController } from './games.controller';
import { GamesService } from './games.service';
import { TableVersionsService } from './table-versions.service';
import { TablesController } from './tables.controller';
import { TablesRepository } from './tables.repository';
import { TablesService } from './tables.service';

@Module({
  imports: [ThemesModule],
  controllers: [GamesController, TablesController],
  providers: [AnalysesService, GamesService, TablesRepository, TablesService, TableVersionsService],
  exports: [GamesService, TablesService, TableVersionsService],
})
export class TablesModule {}
