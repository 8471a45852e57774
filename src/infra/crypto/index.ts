export { verifyEd25519 } from './ed25519';
export { Keyring, type MacInput } from './keyring';
export { nodeHashes } from './node-hashes';
export { type KeyName, Secret } from './secret';
export { freshServerSeed } from './server-seed';
