const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\u2800]/gu;

/** Persian, the Indic scripts, Japanese and emoji need these inside a word. Scripts with capitals do not. */
const NEEDED =
  /(?<=[^\p{ASCII}\p{Cased}\s\p{Default_Ignorable_Code_Point}])\p{Variation_Selector}?(?:\p{Join_Control}(?=[\p{L}\p{M}\p{Extended_Pictographic}]))?/gu;

/** Japanese names are written with the wide space, so it is allowed beside the plain one. */
const ODD_SPACE = /^\s|\s$|[^\S \u3000]/u;

/** Two ids look alike if this is the same for both. It is stored, so a change to it needs a migration. */
export const plainIdOf = (id: string): string =>
  id.replace(INVISIBLE, '').normalize('NFC').replace(/\s+/g, ' ').trim();

/** The value of the column `plain_id`, which is null for the many ids that are already plain. */
export function storedPlainIdOf(id: string): string | null {
  const plain = plainIdOf(id);
  return plain === id ? null : plain;
}

export const isCleanId = (id: string): boolean =>
  id === id.normalize('NFC') && !ODD_SPACE.test(id) && id.replace(NEEDED, '').search(INVISIBLE) < 0;
