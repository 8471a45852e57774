export { readDatabaseUrl } from './database-url';
export { createLogger, Logger } from './logger';
export { Settings } from './settings';
