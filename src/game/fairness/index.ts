export * from './hashes';
export * from './seeds';
export * from './shuffle';
