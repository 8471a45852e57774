import { optional, orNull, Out } from '../infra/http';
import { list, object } from '../infra/validation';
import { Translation } from '../languages';
import { lobbyUrl, locale } from '../sessions';
import { ThemeView } from '../themes';

export class SessionBranding {
  @Out(locale, 'The session’s locale.') locale!: string;

  @Out(
    list(object(Translation)),
    'The operator’s own sentences for that locale and for its fallbacks, the closest language first.',
  )
  translations!: Translation[];

  @Out(object(ThemeView), 'The session’s `theme`. Absent if there is none.', optional)
  theme?: ThemeView;

  @Out(lobbyUrl, 'The session’s `lobbyUrl`. Null if the session’s key was revoked.', orNull)
  lobbyUrl!: string | null;
}
