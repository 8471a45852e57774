import { Module } from '@nestjs/common';
import { SubmissionsService } from './submissions.service';
import { WitnessesService } from './witnesses.service';

@Module({ providers: [WitnessesService, SubmissionsService], exports: [WitnessesService] })
export class WitnessesModule {}
