import { type DynamicModule, Module } from '@nestjs/common';
import { Background } from './background';
import { Database } from './database/database';
import { Standby } from './database/standby';
import type { Storage } from './database/storage';
import { HeavyReads } from './heavy-reads';
import { Keyring } from './keyring';
import { Log } from './log';
import { RestoreGuard } from './restores/restore-guard';
import { SelfCheck } from './self-check';
import { Settings } from './settings';

@Module({})
export class PlatformModule {
  static with(settings: Settings, { database, keyring, guard }: Storage, log: Log): DynamicModule {
    return {
      module: PlatformModule,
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
