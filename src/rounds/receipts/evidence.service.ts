import { Injectable, type StreamableFile } from '@nestjs/common';
import { type ExportHeader, type ExportLine, NDJSON } from '../../evidence';
import { Refusal } from '../../infra/common';
import { attachment } from '../../infra/http';
import { SealedLogService } from '../../log';
import type { SessionCaller } from '../../operators';
import { PlayStateService } from '../play/play-state.service';
import { checkVisible } from '../round-view';
import { endedRecordOf } from '../stored/record';

/** Gives a player what an auditor would get of one round. */
@Injectable()
export class EvidenceService {
  constructor(
    private readonly states: PlayStateService,
    private readonly log: SealedLogService,
  ) {}

  async download(caller: SessionCaller, roundId: string): Promise<StreamableFile> {
    const { operatorId, playerId } = caller;
    const { round, config } = await this.states.loadPastRound(operatorId, roundId, playerId);
    checkVisible({ round, config }, caller);
    if (config.terms.mode !== 'solo') {
      throw new Refusal(
        'forbidden',
        'A shared round cannot be exported, because its record names other players. Keep its receipts instead.',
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
