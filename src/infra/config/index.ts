export { readDatabaseUrl } from './database-url';
export { createLog, Log } from './logger';
export { Settings } from './settings';
