export { type AuditOptions, runAudit } from './audit/run';
export { runVerify, type VerifyOptions } from './verify';
