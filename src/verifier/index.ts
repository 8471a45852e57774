export { type AuditOptions, runAudit } from './audit/run';
export { runVerify, type VerifyOptions } from './run';
export { repeatedKeyIn } from './strict-json';
export { utf16Of } from './utf8-chunks';
