import { type DynamicModule, Module } from '@nestjs/common';
import { Log, Settings } from '../infra/config';
import { Keyring } from '../infra/crypto';
import { Database, RestoreGuard, Standby, type Storage } from '../infra/db';
import { HeavyReads } from '../infra/http';
import { SelfCheck } from '../infra/integrity';
import { Background } from '../infra/jobs';

@Module({})
export class InfraModule {
  static with(settings: Settings, { database, keyring, guard }: Storage, log: Log): DynamicModule {
    return {
      module: InfraModule,
      global: true,
      providers: [
        { provide: Settings, useValue: settings },
        { provide: Database, useValue: database },
        { provide: Keyring, useValue: keyring },
        { provide: RestoreGuard, useValue: guard },
        { provide: Log, useValue: log },
        Background,
        Standby,
        HeavyReads,
        SelfCheck,
      ],
      exports: [
        Settings,
        Database,
        Keyring,
        RestoreGuard,
        Log,
        Background,
        Standby,
        HeavyReads,
        SelfCheck,
      ],
    };
  }
}
