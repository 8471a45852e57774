import { Module } from '@nestjs/common';
import { LanguagesModule } from '../languages';
import { ThemesModule } from '../themes';
import { BrandingController } from './branding.controller';
import { BrandingService } from './branding.service';

@Module({
  imports: [LanguagesModule, ThemesModule],
  controllers: [BrandingController],
  providers: [BrandingService],
  exports: [BrandingService],
})
export class BrandingModule {}
