export * from './database-url';
export * from './logger';
export * from './settings';
