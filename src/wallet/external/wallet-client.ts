import { Injectable } from '@nestjs/common';
import { UnreadableValue } from '../../platform/database/faults';
import { Keyring } from '../../platform/keyring';
import type { WalletKey } from '../wallet.entity';
import { ConnectionsService } from './connections.service';
import type { Parcel } from './outbox';
import { type Answer, send, sign } from './protocol';
import { Slots } from './slots';
import { CALL_MAC } from './wallet-call.entity';

/** A balance is only for show, so a player is not kept waiting long for it. */
export const BALANCE_PATIENCE_SECONDS = 1;

/** No database connection is held while a wallet is being waited for. */
@Injectable()
export class WalletClient {
  private readonly enquiries = new Slots(256);

  constructor(
    private readonly connections: ConnectionsService,
    private readonly keyring: Keyring,
  ) {}

  async send(parcel: Parcel): Promise<Answer> {
    const { operatorId, walletId, call } = parcel;
    if (!this.keyring.isAuthentic(CALL_MAC, parcel)) {
      return { result: 'unknown', cause: 'no server wrote this call, so it is not sent' };
    }
    try {
      return await send(sign(await this.connections.endpointOf(operatorId, walletId), call));
    } catch (error) {
      if (!(error instanceof UnreadableValue)) throw error;
      return { result: 'unknown', cause: error.message };
    }
  }

  /** Never fails, since it may follow a commit that has to be reported. */
  async balance(
    walletId: string,
    { operatorId, playerId, currency }: WalletKey,
  ): Promise<number | null> {
    if (this.enquiries.isFull(operatorId)) return null;
    const answer = await this.enquiries
      .during(operatorId, async () => {
        const endpoint = await this.connections.endpointOf(operatorId, walletId);
        const enquiry = sign(endpoint, { type: 'balance', playerId, currency });
        return send(enquiry, BALANCE_PATIENCE_SECONDS);
      })
      .catch(() => null);
    return answer?.result === 'done' ? answer.balance : null;
  }
}
