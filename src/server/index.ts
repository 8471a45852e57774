export { withService, withServices } from './context';
export { startServer } from './server';
