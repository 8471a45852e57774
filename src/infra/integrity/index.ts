export * from './manifest';
export * from './self-check';
