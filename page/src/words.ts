// Every word of the page, in English and in Chinese.

import type { Child } from './dom.ts';
import { PHRASES, TERMS } from './phrases.ts';

export type Phrase = keyof typeof PHRASES;

export const language = { isChinese: false };

/** Each `{n}` gives way to the nth part. */
export function phrase(key: Phrase, ...parts: Child[]): Child[] {
  const pieces = PHRASES[key][language.isChinese ? 1 : 0].split(/\{(\d)\}/);
  return pieces.map((piece, index) => (index % 2 ? parts[Number(piece)] : piece));
}

export function say(key: Phrase, ...parts: (string | number)[]): string {
  return phrase(key, ...parts.map(String)).join('');
}

/** An id from the game, such as a room or a role. One that is not known is shown as it is. */
export function term(id = ''): string {
  return TERMS.get(id)?.[language.isChinese ? 1 : 0] ?? String(id).replaceAll('_', ' ');
}
