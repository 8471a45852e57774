import { storedIn } from '#client';

/** A value kept in the browser. */
export const stored = <Value>(
  name: string,
  area: 'localStorage' | 'sessionStorage' = 'localStorage',
) => storedIn<Value>(() => window[area], name);
