export { analyzeOffThread } from './analyze-off-thread';
export { rulesFrom } from './game-source';
export { freshShoe, freshShoes, rawBytes } from './samples';
export { simulate } from './simulate';
