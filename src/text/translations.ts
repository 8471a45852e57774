import itJson from './built-in/it.json';
import nbJson from './built-in/nb.json';

export const it = itJson;
export const nb = nbJson;
