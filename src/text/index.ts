export { argumentsOf, parseSentence } from './arguments';
export { differingSentences, ENGLISH, type Sentences } from './english';
export { faultOfSentence, missingPluralForms } from './faults';
export {
  canonicalLocale,
  directionOf,
  fallbacksOf,
  isBuiltIn,
  LANGUAGE_NAMES,
  LANGUAGE_TAG,
} from './locales';
export { nest } from './nest';
export { BUILT_IN_SENTENCES } from './translations';
