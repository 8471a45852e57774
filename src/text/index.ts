export { argumentsOf, parseSentence } from './arguments';
export { ENGLISH, type Sentences } from './english';
export { nest } from './nest';
export { it, nb } from './translations';
