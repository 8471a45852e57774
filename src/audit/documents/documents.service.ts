import { Injectable } from '@nestjs/common';
import { BrandingService } from '../../branding';
import { found } from '../../infra/common';
import { Database } from '../../infra/db';
import { SignerService } from '../../log';
import { CurrenciesService } from '../../operators';
import {
  findFinish,
  playerIn,
  PlayStateService,
  ReceiptsService,
  ViewsService,
} from '../../rounds';
import { NO_BALANCE } from '../../wallet';
import { ReplayService } from '../rounds/replay.service';
import type { RoundDocument } from './document.dto';
import { checkEnded, type LinkedRound } from './round-links.service';

/** Builds one player's view of an ended round. Staff's reasons and the checks' details are left out, because they may name other players. */
@Injectable()
export class DocumentsService {
  constructor(
    private readonly database: Database,
    private readonly states: PlayStateService,
    private readonly views: ViewsService,
    private readonly receipts: ReceiptsService,
    private readonly replays: ReplayService,
    private readonly signer: SignerService,
    private readonly currencies: CurrenciesService,
    private readonly branding: BrandingService,
  ) {}

  async build(link: LinkedRound, wantedLocale?: string): Promise<RoundDocument> {
    const { operatorId, roundId, playerId, expiresAt } = link;
    const { round, config, facts } = await this.states.loadPastRound(operatorId, roundId, playerId);
    // A restore of the database can reopen a round, or give its id to another player's bet.
    checkEnded(round);
    const { sessionId } = found(playerIn(round, playerId), `round ${roundId}`);

    const view = this.views.build(round, config.rules, playerId, {
      ...NO_BALANCE,
      owed: facts.owed,
    });
    const { checks } = await this.replays.replay(operatorId, roundId);
    const finish = await findFinish(this.database, operatorId, roundId);
    const currency = await this.currencies.find(operatorId, round.currency);
    const { locale, translations, theme } = await this.branding.get(
      { operatorId, sessionId },
      wantedLocale,
    );
    return {
      playerId,
      round: {
        ...view,
        finishedFromSeq: finish?.fromSeq,
        receipt: await this.receipts.signStored(round, config),
      },
      rules: config.rules,
      terms: config.terms,
      currencyDecimals: found(currency, `currency ${round.currency}`).decimals,
      checks: checks.map(({ name, ok }) => ({ name, ok })),
      verifierKey: this.signer.verifierKey(operatorId),
      locale,
      translations,
      theme,
      expiresAt,
    };
  }
}
