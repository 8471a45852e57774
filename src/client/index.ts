// The public names of `ventuno/client`.
export type { Client, ClientOptions, Evidence } from './client';
export { connect } from './connect';
export { type ErrorCode, VentunoError } from './errors';
export { isMine, seatsOf } from './received';
export type { ClientStorage } from './storage';
export type { ConnectionStatus, EndReason, PendingMove, State } from './store';
export type * from './types';
export type { CheckName, Verification } from './verification';
