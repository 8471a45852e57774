export * from './analyze';
export * from './battery';
export * from './monitor';
export * from './running-return';
export * from './side-bet-returns';
export * from './simulation';
export * from './strategy';
export * from './void-pricing';
