export { verifyEd25519 } from './ed25519';
export { type Covered, Keyring } from './keyring';
export { nodeHashes } from './node-hashes';
export { type KeyName, Secret } from './secret';
export { freshServerSeed } from './server-seed';
