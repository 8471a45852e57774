import { Injectable, type StreamableFile } from '@nestjs/common';
import { type ExportHeader, type ExportLine, NDJSON } from '../../evidence';
import { Refusal } from '../../infra/common';
import { attachment } from '../../infra/http';
import { SealedLogService } from '../../log';
import type { SessionCaller } from '../../operators';
import { SituationsService } from '../play/situations.service';
import { checkVisible } from '../round-view';
import { endedRecordOf } from '../stored/record';

/** Gives a player what an auditor would get of one round. */
@Injectable()
export class EvidenceService {
  constructor(
    private readonly situations: SituationsService,
    private readonly log: SealedLogService,
  ) {}

  async download(caller: SessionCaller, roundId: string): Promise<StreamableFile> {
    const { operatorId, playerId } = caller;
    const situation = await this.situations.elsewhere(operatorId, playerId, roundId);
    checkVisible(situation, caller);
    const { round, config } = situation;
    if (config.terms.mode !== 'solo') {
      throw new Refusal(
        'forbidden',
        'The record of a shared round names other players. Keep its receipts.',
      );
    }
    const { checkpoint, index, proof } = await this.log.proveInclusion(operatorId, roundId);
    const header: ExportHeader = { checkpoint, count: 1, filter: { roundId } };
    const line: ExportLine = { index, record: endedRecordOf(round, config), proof };
    return attachment(`${JSON.stringify(header)}\n${JSON.stringify(line)}\n`, {
      type: NDJSON,
      name: `${round.id}.ndjson`,
    });
  }
}
