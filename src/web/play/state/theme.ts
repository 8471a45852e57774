import { computed, effect } from '@preact/signals';
import { localImage, styleOf } from '../../table/theme';
import { launch, updateLaunch } from './launch';
import { loadedSession } from './session';

/** Null for the built-in look. Undefined until that is known, so that the wrong brand never shows first. */
export const theme = computed(() => {
  if (loadedSession.value) return loadedSession.value.theme ?? null;
  return launch.value ? launch.value.theme : null;
});

/** Each reply has a new copy of the theme, and only a real change is worth applying. */
const themeText = computed(() => JSON.stringify(theme.value));

/** Keeps the page's colours, title and icon those of the theme. */
export function applyTheme(): void {
  const { style } = document.documentElement;
  const icon = document.querySelector('link[rel=icon]') as HTMLLinkElement;
  const toolbar = document.querySelector('meta[name=theme-color]') as HTMLMetaElement;
  const builtIn = { icon: icon.href, toolbar: toolbar.content };
  effect(() => {
    if (!themeText.value) return undefined;
    const shown = theme.peek();
    const variables = styleOf(shown);
    for (const [name, value] of Object.entries(variables)) style.setProperty(name, value);
    document.title = shown?.name ?? 'Ventuno';
    icon.href = shown?.logo ? localImage(shown.logo) : builtIn.icon;
    toolbar.content = variables['--night'] ?? builtIn.toolbar;
    if (loadedSession.peek()) updateLaunch({ theme: shown });
    return () => Object.keys(variables).forEach((name) => style.removeProperty(name));
  });
}
