import { Module } from '@nestjs/common';
import { RoundsModule } from '../rounds/rounds.module';
import { InstallationRepository } from './installation.repository';
import { KeyedRowsRepository } from './keyed-rows.repository';
import { LeakRepository } from './leak.repository';
import { LeakService } from './leak.service';
import { RekeyingService } from './rekeying.service';
import { RotationService } from './rotation.service';
import { SecretWatchService } from './watch.service';

@Module({
  imports: [RoundsModule],
  providers: [
    InstallationRepository,
    KeyedRowsRepository,
    LeakRepository,
    SecretWatchService,
    RekeyingService,
    LeakService,
    RotationService,
  ],
})
export class SecretModule {}
