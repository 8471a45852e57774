import { Module } from '@nestjs/common';
import { ImagesController } from './images.controller';
import { ImagesService } from './images.service';
import { ThemesController } from './themes.controller';
import { ThemesService } from './themes.service';

@Module({
  controllers: [ThemesController, ImagesController],
  providers: [ThemesService, ImagesService],
  exports: [ThemesService],
})
export class ThemesModule {}
