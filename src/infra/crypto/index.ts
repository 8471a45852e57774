export * from './ed25519';
export * from './keyring';
export * from './node-hashes';
export * from './secret';
export * from './server-seed';
