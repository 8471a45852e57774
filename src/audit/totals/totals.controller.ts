import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { RequestContext } from '../../infra/http';
import { Ctx, Operation, READ } from '../../operators';
import { listPlayers, PlayerFilter } from '../../players';
import { GrantFilter, listGrants } from '../../promotions';
import { searchWalletCalls, WalletCallFilter } from '../../wallet';
import { HistorySearchService } from '../history-search.service';
import { RoundFilter } from '../rounds/search.dto';
import { ChangeFilter, EntryFilter } from '../trail.dto';
import { searchChanges } from '../trail.repository';
import { EntryTotals, GrantTotals, RoundTotals, SearchCount, WalletCallTotals } from './totals.dto';
import { TotalsService } from './totals.service';

/** An edited row may hold anything as its amount, which must not make a sum fail. */
const exactly = (amount: number): bigint => (Number.isInteger(amount) ? BigInt(amount) : 0n);

@ApiTags('Audit')
@Controller('audit/totals')
export class TotalsController {
  constructor(
    private readonly totals: TotalsService,
    private readonly history: HistorySearchService,
  ) {}

  @Operation({
    id: 'getRoundTotals',
    summary: 'Count and sum the rounds of a search',
    description: 'It takes the filters of `GET /audit/rounds`.',
    access: READ,
    returns: RoundTotals,
  })
  @Get('rounds')
  sumRounds(@Ctx() ctx: RequestContext, @Query() filter: RoundFilter) {
    return this.totals.sum(ctx, filter, (...page) => this.history.findSummaries(...page), {
      keys: ['status'],
      sums: ['staked', 'paid', 'owed'],
      valuesOf: (round) => ({
        currency: round.currency,
        status: round.endedAt ? round.status : 'open',
        staked: exactly(round.playerStaked ?? round.staked),
        paid: exactly(round.playerPaid ?? round.paid),
        owed: exactly(round.playerOwed ?? round.owed),
      }),
    });
  }

  @Operation({
    id: 'getEntryTotals',
    summary: 'Count and sum the ledger entries of a search',
    description: 'It takes the filters of `GET /audit/entries`.',
    access: READ,
    returns: EntryTotals,
  })
  @Get('entries')
  sumEntries(@Ctx() ctx: RequestContext, @Query() filter: EntryFilter) {
    return this.totals.sum(ctx, filter, (...page) => this.history.findEntries(...page), {
      keys: ['kind'],
      sums: ['amount'],
      valuesOf: ({ currency, kind, amount }) => ({ currency, kind, amount: exactly(amount) }),
    });
  }

  @Operation({
    id: 'getWalletCallTotals',
    summary: 'Count and sum the wallet calls of a search',
    description: 'It takes the filters of `GET /audit/wallet-calls`.',
    access: READ,
    returns: WalletCallTotals,
  })
  @Get('wallet-calls')
  sumWalletCalls(@Ctx() ctx: RequestContext, @Query() filter: WalletCallFilter) {
    return this.totals.sum(ctx, filter, searchWalletCalls, {
      keys: ['type', 'status'],
      sums: ['amount'],
      valuesOf: ({ currency, type, status, amount }) => ({
        currency,
        type,
        status,
        amount: exactly(amount),
      }),
    });
  }

  @Operation({
    id: 'getGrantTotals',
    summary: 'Count and sum the grants of a search',
    description: 'It takes the filters of `GET /grants`.',
    access: READ,
    returns: GrantTotals,
  })
  @Get('grants')
  sumGrants(@Ctx() ctx: RequestContext, @Query() filter: GrantFilter) {
    return this.totals.sum(ctx, filter, listGrants, {
      keys: [],
      sums: ['granted', 'grantedValue', 'remaining'],
      valuesOf: ({ currency, count, amount, remaining }) => ({
        currency,
        granted: exactly(count),
        grantedValue: exactly(count) * exactly(amount),
        remaining: exactly(remaining),
      }),
    });
  }

  @Operation({
    id: 'countChanges',
    summary: 'Count the changes of a search',
    description: 'It takes the filters of `GET /audit/changes`.',
    access: READ,
    returns: SearchCount,
  })
  @Get('changes')
  countChanges(@Ctx() ctx: RequestContext, @Query() filter: ChangeFilter) {
    return this.totals.count(ctx, filter, searchChanges);
  }

  @Operation({
    id: 'countPlayers',
    summary: 'Count the players of a search',
    description: 'It takes the filters of `GET /players`.',
    access: READ,
    returns: SearchCount,
  })
  @Get('players')
  countPlayers(@Ctx() ctx: RequestContext, @Query() filter: PlayerFilter) {
    return this.totals.count(ctx, filter, listPlayers);
  }
}
