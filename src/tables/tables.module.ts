import { Module } from '@nestjs/common';
import { Analyses } from './analyses';
import { Games } from './games';
import { GamesController } from './games.controller';
import { TableVersions } from './table-versions';
import { Tables } from './tables';
import { TablesController } from './tables.controller';

@Module({
  controllers: [GamesController, TablesController],
  providers: [Analyses, Games, Tables, TableVersions],
  exports: [Analyses, Games, Tables, TableVersions],
})
export class TablesModule {}
