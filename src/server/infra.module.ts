import { type DynamicModule, Module } from '@nestjs/common';
import { Logger, Settings } from '../infra/config';
import { Keyring } from '../infra/crypto';
import { Database, RestoreGuard, Standby, type Storage } from '../infra/db';
import { HeavyReads } from '../infra/http';
import { SelfCheck } from '../infra/integrity';
import { Scheduler } from '../infra/jobs';

@Module({})
export class InfraModule {
  static with(
    settings: Settings,
    { database, keyring, guard }: Storage,
    logger: Logger,
  ): DynamicModule {
    const providers = [
      { provide: Settings, useValue: settings },
      { provide: Database, useValue: database },
      { provide: Keyring, useValue: keyring },
      { provide: RestoreGuard, useValue: guard },
      { provide: Logger, useValue: logger },
      Scheduler,
      Standby,
      HeavyReads,
      SelfCheck,
    ];
    return { module: InfraModule, global: true, providers, exports: providers };
  }
}
