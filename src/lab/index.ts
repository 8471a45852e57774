export { analyzeFullyOffThread, analyzeOffThread } from './analyze-off-thread';
export { rulesFrom } from './game-source';
export { rawBytes } from './raw-bytes';
export { freshShoe, freshShoes } from './samples';
export { simulate } from './simulate';
