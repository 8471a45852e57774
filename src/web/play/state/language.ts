import { effect, signal } from '@preact/signals';
import { unwrap } from '../../api/client';
import type { Schemas } from '../../api/types';
import { loadTranslations } from '../../text/languages';
import { launch, updateLaunch } from './launch';
import { api } from './server';
import { loadedSession, translations, wantedLocale } from './session';

/** After this long the page shows what it has, and changes its words when the others arrive. */
const MAX_WAIT_MS = 3000;

const own = signal<Schemas['Translation'][] | null>(null);

/** The route answers even for a session that has ended. If it fails, the built-in sentences serve. */
async function loadBranding(): Promise<void> {
  const reply = await unwrap(api.GET('/sessions/current/branding')).catch(() => null);
  if (!reply) return;
  const { locale, lobbyUrl, theme = null } = reply;
  updateLaunch({ locale, lobbyUrl, theme });
  own.value = reply.translations;
}

/** Keeps `translations` in step with the locale. Resolves when they have first arrived. */
const followLocale = () =>
  new Promise<void>((resolve) =>
    effect(() => {
      let isLatest = true;
      void loadTranslations(wantedLocale.value, own.value ?? []).then((loaded) => {
        if (!isLatest) return;
        translations.value = loaded;
        resolve();
      });
      return () => void (isLatest = false);
    }),
  );

/** Resolves when the page can be drawn, so that the player does not see another language first. */
export async function startLanguage(): Promise<void> {
  const timeout = new Promise<void>((resolve) => setTimeout(resolve, MAX_WAIT_MS));
  if (launch.value) await Promise.race([loadBranding(), timeout]);
  const stopWaiting = effect(() => {
    if (!loadedSession.value) return;
    stopWaiting();
    if (!own.peek()) void loadBranding();
  });
  await Promise.race([followLocale(), timeout]);
}
