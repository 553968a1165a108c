// Phrases are written as regular expressions, a language or two to a line, and matched without case or accents.
// A "~" stands for a few words within one sentence.

const PLAIN_LETTERS: Readonly<Record<string, string>> = { ł: "l", ø: "o", ı: "i", đ: "d", ß: "ss", "’": "'", "´": "'" };
/** Normalizing is slow, and leaves ASCII and the usual marks of typography as they are. */
const NEEDS_NORMALIZING = /[^\t\n -~–—‘’“”«»·•©]/;
const GAP = "[^.!?。\\n]{0,45}?";
/** Not in the middle of a Latin word. Other scripts join their words or inflect them, so they match anywhere. */
const EDGE = "(?!(?<=[a-z\\d])[a-z\\d])";

/** Lower case without accents, which many pages have lost or never had. */
export function fold(text: string): string {
  const lower = text.toLowerCase();
  if (!NEEDS_NORMALIZING.test(lower)) return lower.replaceAll("’", "'");
  return lower
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .replace(/[łøıđß’´]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

export const phrases = (...lines: readonly string[]): RegExp =>
  new RegExp(`${EDGE}(?:${fold(lines.join("|")).replaceAll("~", GAP)})${EDGE}`, "gm");
