export { Background } from './scheduler';
