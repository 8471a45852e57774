import { useState } from 'preact/hooks';
import { sixDeck } from '../../../game/engine';
import { directionOf } from '../../../text';
import type { Schemas, Theme } from '../../api/types';
import { Facts } from '../../common/facts';
import { Icon } from '../../common/icon';
import { Table } from '../../table/table';
import { Brand, styleOf } from '../../table/theme';
import { moneyIn } from '../../text/money';
import { en, type Words } from '../../text/words';
import { humanize } from '../format';
import '../../play/styles/room.css';
import '../../play/styles/controls.css';
import './preview.css';

const SCENES = ['turn', 'betting', 'win', 'help'] as const;
type Scene = (typeof SCENES)[number];

const BET = 2500;

function feltOf(scene: Scene): { dealer: Schemas['Dealer']; seats: Schemas['FeltSeat'][] } {
  const dealer = { soft: false, hasHiddenCard: false };
  if (scene === 'betting') return { dealer: { ...dealer, cards: [], total: 0 }, seats: [] };
  const hand = { cards: ['9H', '9S'], total: 18, soft: false, stake: BET };
  const seat = { seat: 2, bet: BET, insurance: null, sideBets: [] };
  return scene === 'win'
    ? {
        dealer: { ...dealer, cards: ['7D', 'KC'], total: 17 },
        seats: [{ ...seat, hands: [{ ...hand, outcome: 'win', payout: 2 * BET }] }],
      }
    : {
        dealer: { ...dealer, cards: ['7D'], total: 7, hasHiddenCard: true },
        seats: [{ ...seat, hands: [{ ...hand, outcome: null, payout: null }] }],
      };
}

function buttonsOf(scene: Scene, { actions, buttons }: Words) {
  if (scene === 'betting')
    return [
      ['undo', 'undo', buttons.undo],
      ['clear', 'close', buttons.clear],
      ['deal', 'cards', buttons.deal],
    ] as const;
  if (scene === 'win')
    return [
      ['new_bet', 'chip', buttons.new_bet],
      ['rebet', 'again', buttons.rebet],
    ] as const;
  return (['hit', 'stand', 'double', 'split'] as const).map((id) => [id, id, actions[id]] as const);
}

const SampleHelp = ({ words, theme }: { words: Words; theme?: Theme }) => (
  <div class="sample-dialog">
    <div class="dialog-head">
      <h2>{words.help.title}</h2>
    </div>
    <div class="dialog-body stack">
      <p>{words.help.aim}</p>
      <h3>{words.paytable}</h3>
      <Facts class="paytable" of={[[words.outcomes.blackjack, sixDeck.blackjackPays]]} />
      <p class="muted">{words.help.faults}</p>
      <div class="row">
        {theme?.helpUrl && <span class="button">{words.links.help}</span>}
        {theme?.responsibleGamblingUrl && (
          <span class="button">{words.links.responsibleGambling}</span>
        )}
      </div>
    </div>
  </div>
);

interface PreviewProps {
  theme?: Theme;
  words?: Words;
  /** For the format of money. */
  locale?: string;
}

/** A sample table, drawn with the real table's parts and styles. Nothing in it can be pressed. */
export function TablePreview({ theme, words = en, locale = 'en' }: PreviewProps) {
  const [scene, setScene] = useState<Scene>('turn');
  const money = moneyIn(locale, 'EUR', 2);
  const { felt, feltText } = theme?.colours ?? {};
  const isWon = scene === 'win';
  const prompt =
    scene === 'betting'
      ? words.placeBets
      : isWon
        ? words.youWon({ amount: money.full(BET) })
        : words.yourTurn;
  return (
    <section class="preview stack" aria-label="Preview">
      <div class="row">
        {SCENES.map((each) => (
          <button
            key={each}
            type="button"
            class="button small"
            aria-pressed={each === scene}
            onClick={() => setScene(each)}
          >
            {humanize(each)}
          </button>
        ))}
      </div>
      <div class="room" style={styleOf(theme)} lang={locale} dir={directionOf(locale)} inert>
        <header>
          <Brand theme={theme} />
          <div class="row">
            {(
              [
                'shield',
                'history',
                'help',
                ...(theme?.responsibleGamblingUrl ? (['heart'] as const) : []),
                'leave',
              ] as const
            ).map((name) => (
              <span key={name} class="icon-button">
                <Icon name={name} />
              </span>
            ))}
          </div>
        </header>
        <div class="sample-main">
          <Table
            look={{ words, money, chips: [100, 500, 2500], beatMs: 0, feltColour: felt, feltText }}
            rules={sixDeck}
            seatCount={3}
            felt={feltOf(scene)}
            active={scene === 'turn' ? { seat: 2, hand: 0 } : null}
            winners={isWon ? [2] : []}
          />
          <div class="rail">
            <div class={isWon ? 'prompt won' : 'prompt'}>{prompt}</div>
            <div class="controls">
              {buttonsOf(scene, words).map(([id, icon, label]) => (
                <span key={id} class="control" data-control={id}>
                  <span class="disc">
                    <Icon name={icon} />
                  </span>
                  <span>{label}</span>
                </span>
              ))}
            </div>
          </div>
        </div>
        <footer>
          <Facts
            of={[
              [words.balance, money.full(97_500)],
              [words.bet, money.full(scene === 'betting' ? 0 : BET)],
              [words.netResult, money.signed(isWon ? BET : 0)],
              [words.timePlayed, '4:21'],
            ]}
          />
        </footer>
        {scene === 'help' && <SampleHelp words={words} theme={theme} />}
      </div>
    </section>
  );
}
