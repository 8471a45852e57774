import { type DynamicModule, Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AuditModule } from '../audit';
import { BrandingModule } from '../branding';
import type { Logger, Settings } from '../infra/config';
import type { Storage } from '../infra/db';
import { StrayInputGuard } from '../infra/http';
import { LanguagesModule } from '../languages';
import { LogModule } from '../log';
import { CallerGuard, OperatorsModule } from '../operators';
import { OpsModule } from '../ops';
import { PartnersModule } from '../partners';
import { PlayersModule } from '../players';
import { PolicyModule } from '../policy';
import { PromotionsModule } from '../promotions';
import { ReportsModule } from '../reports';
import { RoundsModule } from '../rounds';
import { SandboxModule } from '../sandbox';
import { SessionsModule } from '../sessions';
import { TablesModule } from '../tables';
import { ThemesModule } from '../themes';
import { WalletModule } from '../wallet';
import { WebhooksModule } from '../webhooks';
import { WitnessesModule } from '../witnesses';
import { DemoController } from './demo.controller';
import { DemoService } from './demo.service';
import { InfraModule } from './infra.module';

@Module({
  imports: [
    LogModule,
    OperatorsModule,
    WitnessesModule,
    ThemesModule,
    TablesModule,
    WalletModule,
    PlayersModule,
    PromotionsModule,
    RoundsModule,
    SessionsModule,
    LanguagesModule,
    BrandingModule,
    PolicyModule,
    AuditModule,
    ReportsModule,
    WebhooksModule,
    OpsModule,
    PartnersModule,
  ],
  controllers: [DemoController],
  providers: [
    DemoService,
    { provide: APP_GUARD, useClass: CallerGuard },
    { provide: APP_GUARD, useClass: StrayInputGuard },
  ],
})
export class AppModule {
  static with(settings: Settings, storage: Storage, logger: Logger): DynamicModule {
    const infra = InfraModule.with(settings, storage, logger);
    return { module: AppModule, imports: storage.isSandbox ? [infra, SandboxModule] : [infra] };
  }
}
