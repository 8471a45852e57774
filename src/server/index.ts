export { withService, withServices } from './context';
export type { DemoKeys } from './demo.service';
export { type Server, startServer } from './server';
export { connectTestWallet, type TestWallet } from './test-wallet';
