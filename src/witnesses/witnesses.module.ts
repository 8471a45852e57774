import { Module } from '@nestjs/common';
import { SubmissionsService } from './submissions.service';
import { WitnessesRepository } from './witnesses.repository';
import { WitnessesService } from './witnesses.service';

@Module({
  providers: [WitnessesRepository, WitnessesService, SubmissionsService],
  exports: [WitnessesService],
})
export class WitnessesModule {}
