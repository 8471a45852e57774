import { paletteOf } from '../../palette';
import type { Theme } from '../api/types';
import './theme.css';

/** The content security policy allows only this page's origin, and the server's public address may be another. */
export const localImage = (url: string): string =>
  new URL(url.replace(/^https?:.*\/(?=theme-images\/)/, ''), location.href).href;

/** The variables of base.css, in a theme's colours. A theme with no colours keeps the built-in shades. */
export function styleOf(theme?: Theme | null): Record<string, string> {
  const { colours, cardBack } = theme ?? {};
  const back: Record<string, string> = cardBack
    ? { '--card-back': `url("${localImage(cardBack)}")` }
    : {};
  const { felt, feltText, ...room } = colours ?? {};
  if (!Object.values(room).some(Boolean)) return back;
  const palette = paletteOf(room);
  return {
    ...back,
    'color-scheme': palette.isLight ? 'light' : 'dark',
    '--night': palette.background,
    '--header': palette.background,
    '--footer': palette.background,
    '--floor': palette.panel,
    '--glow': palette.panel,
    '--panel': palette.panel,
    '--raised': palette.button,
    '--line': `${palette.text}26`,
    '--trim': `${palette.accent}88`,
    '--ink': palette.text,
    '--muted': palette.mutedText,
    '--gold': palette.accent,
    '--gilt': `linear-gradient(${palette.accent}, ${palette.accent})`,
    '--on-gilt': palette.accentText,
    '--good': palette.success,
    '--bad': palette.error,
  };
}

export function Brand({ theme }: { theme?: Theme | null }) {
  if (!theme) return <span class="brand">Ventuno</span>;
  return (
    <span class="brand own" dir="auto">
      {theme.logo ? <img src={localImage(theme.logo)} alt={theme.name} /> : theme.name}
    </span>
  );
}
