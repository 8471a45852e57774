export { checkInstallation, type Integrity, MANIFEST, NO_FILES } from './manifest';
export { SelfCheck } from './self-check';
