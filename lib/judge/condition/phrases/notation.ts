// Phrases are written as regular expressions, a language or two to a line, and matched without case or accents.
// A "~" stands for a few words within one sentence.

const PLAIN_LETTERS: Readonly<Record<string, string>> = { ł: "l", ø: "o", ı: "i", đ: "d", ß: "ss", "’": "'", "´": "'" };
/**
 * Normalizing is slow, and leaves ASCII, the usual marks of typography, most of Cyrillic and the scripts of East Asia as
 * they are. A kana or Hangul letter is taken along, since what follows may combine with it.
 */
const TO_NORMALIZE = /[ぁ-ゖァ-ー가-힣]?[^\t\n -~–—‘“”«»·•©а-ик-я、。ぁ-ゖァ-ー一-鿿가-힣]+/g;
const GAP = "[^.!?。\\n]{0,45}?";
/** Not in the middle of a Latin word. Other scripts join their words or inflect them, so they match anywhere. */
const EDGE = "(?!(?<=[a-z\\d])[a-z\\d])";

const normalize = (letters: string): string =>
  letters
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replace(/[łøıđß’´]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);

const normalized = new Map<string, string>();

/** Most accented letters stand alone among plain ones, so each is normalized only once. */
function foldLetters(letters: string): string {
  if (letters.length > 1) return normalize(letters);
  if (!normalized.has(letters)) normalized.set(letters, normalize(letters));
  return normalized.get(letters) as string;
}

/** Lower case without accents, which many pages have lost or never had. */
export const fold = (text: string): string => text.toLowerCase().replace(TO_NORMALIZE, foldLetters);

export const phrases = (...lines: readonly string[]): RegExp =>
  new RegExp(`${EDGE}(?:${fold(lines.join("|")).replaceAll("~", GAP)})${EDGE}`, "gm");

export const hasPhrase = (folded: string, list: RegExp): boolean => folded.search(list) >= 0;
