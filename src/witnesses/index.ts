export { CosignatureRow } from './cosignature.entity';
export { Witness, WITNESS_MAC } from './witness.entity';
export { WitnessesModule } from './witnesses.module';
export { WITNESS_LAG, WITNESS_REFUSALS } from './witnesses.repository';
export { normalizeWitnessKey, WitnessesService } from './witnesses.service';
