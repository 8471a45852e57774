export { withService, withServices } from './context';
export type { DemoKeys } from './demo.service';
export { startServer } from './server';
