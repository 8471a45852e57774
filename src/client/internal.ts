// The pages import this file as `#client`. It adds the helpers that they share to the public names.
export * from './index';
export * from './crypto';
export * from './errors';
export * from './http';
export * from './received';
export * from './storage';
