import { REPLAY_CHECKS, type Terms } from '../../evidence';
import type { Rules } from '../../game/engine';
import type { Time } from '../../infra/common';
import { In, optional, Out } from '../../infra/http';
import {
  flag,
  list,
  matching,
  object,
  oneOfGrowing,
  playerId,
  small,
  text,
  time,
} from '../../infra/validation';
import { Translation } from '../../languages';
import { Reasoned } from '../../operators';
import { RoundView } from '../../rounds';
import { locale } from '../../sessions';
import { RulesView, TermsView } from '../../tables';
import { ThemeView } from '../../themes';

export const DEFAULT_LINK_DAYS = 30;
export const MAX_LINK_DAYS = 90;

const TOKEN_EXAMPLE = 'vl_Zk3v0c9yq1';

export class NewRoundLink extends Reasoned {
  @In(
    playerId,
    'Whose view of the round. It is needed only if the round had several players.',
    optional,
  )
  playerId?: string;

  @In(
    time,
    `The default is in ${DEFAULT_LINK_DAYS} days. The latest is in ${MAX_LINK_DAYS} days.`,
    optional,
  )
  expiresAt?: Time;

  @In(
    locale,
    'The document’s language. The default is the locale of the session that placed the bet.',
    optional,
  )
  locale?: string;
}

export class RoundLink {
  @Out(
    text(`https://ventuno.example/round?locale=it#${TOKEN_EXAMPLE}`),
    'Anyone who has this link can read the document.',
  )
  url!: string;

  @Out(playerId, 'Whose view the document shows.') playerId!: string;
  @Out(time, 'When the link stops working.') expiresAt!: Time;
}

export class RoundDocumentRequest {
  @In(
    matching(/^[\w-]{1,2000}$/, 'the part of a link after the #', TOKEN_EXAMPLE),
    'The part of the link after the `#`.',
  )
  token!: string;

  @In(
    locale,
    'The `locale` in the link. The default is the locale of the session that placed the bet.',
    optional,
  )
  locale?: string;
}

class DocumentCheck {
  @Out(oneOfGrowing([...REPLAY_CHECKS, 'ledger', 'log']), 'What the server checked.') name!: string;
  @Out(flag, 'Whether the check passed.') ok!: boolean;
}

export class RoundDocument {
  @Out(playerId, 'Whose view this is.') playerId!: string;
  @Out(object(RoundView), 'The round as that player saw it. Its `balance` is null.')
  round!: RoundView;
  @Out(object(RulesView), 'The round’s rules.') rules!: Rules;
  @Out(object(TermsView), 'The table’s terms when the round opened.') terms!: Terms;
  @Out(small(2), 'How many of an amount’s digits are decimals.') currencyDecimals!: number;

  @Out(
    list(object(DocumentCheck)),
    'The server’s replay, made now. The check `log` is added once the round is sealed or overdue.',
  )
  checks!: DocumentCheck[];

  @Out(text('ventuno/acme+1a2b3c4d+AbCd'), 'The key that checks the round’s `receipt`.')
  verifierKey!: string;
  @Out(locale, 'The document’s language.') locale!: string;

  @Out(
    list(object(Translation)),
    'The operator’s own sentences for that locale and for its fallbacks, the closest language first.',
  )
  translations!: Translation[];

  @Out(
    object(ThemeView),
    'The theme of the session that placed the bet. Absent if there is none.',
    optional,
  )
  theme?: ThemeView;

  @Out(time, 'When the link stops working.') expiresAt!: Time;
}
