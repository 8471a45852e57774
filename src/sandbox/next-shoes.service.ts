import { Injectable } from '@nestjs/common';
import { isStacked } from '../evidence';
import { type Card, DECK, findSurplus, type Rules, shortened } from '../game/engine';
import { invalidField } from '../infra/common';
import { Scheduler } from '../infra/jobs';
import { byHost, type SessionCaller } from '../operators';
import {
  type ChooseCards,
  instanceKeyOf,
  InstancesRepository,
  roundIn,
  unpack,
  VoidsService,
} from '../rounds';
import { TablesService } from '../tables';
import type { NextShoe, ScenarioList, ShoeChoice } from './sandbox.dto';
import { SCENARIO_NAMES, type ScenarioPlan, scenariosUnder, VOID_SCENARIO } from './scenarios';
import { WaitingShoes } from './waiting-shoes';

const quoted = (given: string) => JSON.stringify(shortened(given));

function checkCards(cards: string[], { decks }: Rules): Card[] {
  const place = findSurplus(cards, decks);
  const card = cards[place];
  if (card === undefined) return cards as Card[];
  throw invalidField(
    `cards[${place}]`,
    DECK.includes(card as Card)
      ? `is one ${card} too many: the shoe holds ${decks}`
      : `must be a card such as AS, TD or 7H, not ${quoted(card)}`,
  );
}

function findScenario(name: string, rules: Rules): ScenarioPlan {
  const plan = scenariosUnder(rules).find((each) => each.name === name);
  if (!plan)
    throw invalidField(
      'scenario',
      `must be one of ${SCENARIO_NAMES.join(', ')}, not ${quoted(name)}`,
    );
  if (plan.obstacle)
    throw invalidField('scenario', `${name} cannot be dealt at this table: ${plan.obstacle}`);
  return plan;
}

/** The scenario goes to the player's lowest seat, or to the first seat if that player has no bet. */
const dealingTo =
  (playerId: string, plan: ScenarioPlan): ChooseCards =>
  (players) => {
    const all = players.flatMap(({ seats }) => seats);
    const own = Math.min(...(players.find((each) => each.playerId === playerId)?.seats ?? all));
    return plan.cardsFor(all.length, all.filter((seat) => seat < own).length);
  };

@Injectable()
export class NextShoesService {
  constructor(
    private readonly waiting: WaitingShoes,
    private readonly tables: TablesService,
    private readonly instances: InstancesRepository,
    private readonly voids: VoidsService,
    scheduler: Scheduler,
  ) {
    scheduler.everyUnlessHalted(1000, 'voiding for the sandbox', () => this.voidDealtRounds());
  }

  async listScenarios({ operatorId, tableId }: SessionCaller): Promise<ScenarioList> {
    const { rules } = await this.tables.get(operatorId, tableId);
    return { items: scenariosUnder(rules).map(({ cardsFor, ...scenario }) => scenario) };
  }

  async choose(caller: SessionCaller, { cards, scenario }: ShoeChoice): Promise<NextShoe> {
    const { rules } = await this.tables.get(caller.operatorId, caller.tableId);
    const instance = instanceKeyOf(caller);
    if (scenario !== undefined) {
      if (cards) throw invalidField('cards', 'must not be sent with scenario');
      const plan = findScenario(scenario, rules);
      const chooseCards = dealingTo(caller.playerId, plan);
      this.waiting.set({ instance, chooseCards, isVoided: scenario === VOID_SCENARIO });
      return { cards: plan.cardsFor(1, 0), actions: plan.actions };
    }
    if (!cards) throw invalidField('cards', 'or scenario is required');
    const chosen = checkCards(cards, rules);
    if (chosen.length > 0) this.waiting.set({ instance, chooseCards: () => chosen });
    else this.waiting.delete(instance);
    return { cards, actions: [] };
  }

  private async voidDealtRounds(): Promise<void> {
    for (const [roundId, instance] of [...this.waiting.toVoid]) {
      const row = await this.instances.find(instance);
      const isOpen = row?.roundId === roundId;
      if (isOpen ? row.status === 'betting' : row?.nextRoundId === roundId) continue;
      this.waiting.toVoid.delete(roundId);
      if (!isOpen || !isStacked(unpack(roundIn(row)).events)) continue;
      const reason = 'The sandbox’s scenario is a void.';
      await this.voids.voidAt(instance, { ...byHost(instance.operatorId), roundId, reason });
    }
  }
}
