import { Injectable } from '@nestjs/common';
import { found } from '../infra/common';
import { Database, sql } from '../infra/db';
import { LanguagesService } from '../languages';
import { isKeyRevoked, type SessionCaller } from '../operators';
import { type StoredTheme, themeOfSession, ThemesService } from '../themes';
import type { SessionBranding } from './branding.dto';

type Row = Pick<SessionBranding, 'locale' | 'lobbyUrl'> & { theme: StoredTheme | null };

@Injectable()
export class BrandingService {
  constructor(
    private readonly database: Database,
    private readonly languages: LanguagesService,
    private readonly themes: ThemesService,
  ) {}

  /** `wantedLocale` takes the place of the session's own locale. */
  async get(
    { operatorId, sessionId }: Pick<SessionCaller, 'operatorId' | 'sessionId'>,
    wantedLocale?: string,
  ): Promise<SessionBranding> {
    // A revoked key may have leaked, so the link that it gave may lead anywhere.
    const [row] = await this.database.rows(sql<Row>`
      SELECT s.locale, ${themeOfSession(operatorId)} AS theme,
             CASE WHEN NOT ${isKeyRevoked(operatorId, sql`s.key_id`)} THEN s.lobby_url END AS lobby_url
      FROM sessions s JOIN tables t ON t.operator_id = s.operator_id AND t.id = s.table_id
      WHERE s.operator_id = ${operatorId} AND s.id = ${sessionId}`);
    const { theme, lobbyUrl, ...session } = found(row, 'such session');
    const locale = wantedLocale ?? session.locale;
    return {
      locale,
      translations: await this.languages.listTranslations(operatorId, locale),
      theme: theme ? this.themes.buildView(operatorId, theme) : undefined,
      lobbyUrl,
    };
  }
}
