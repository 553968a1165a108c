// Rules out, at a fraction of the cost of a search, that a text has any phrase of a list. Most texts have none.

/** One atom of a regular expression, or the start or end of a group, and what repeats it. */
const TOKEN = /(\\[pP]\{.*?\}|\\.|\[(?:\\.|[^\]])*\]|\((?:\?<?[=!:])?|.)([?*+]\??|\{\d+,?\d*\}\??)?/gs;
const LITERAL = /^\\?([^\w.^$|()[\\])$|^(\w)$|^\\([.^$|()[\\])$/;

/** Longer keys rule out more. One character of another script says as much as several Latin ones. */
const worthOf = (keys: readonly string[]): number =>
  Math.min(...keys.map((key) => key.length * (key >= "\u0370" ? 3 : 1)));

/** Reads alternatives up to the end of their group. Whatever matches them contains one of the keys. */
function readKeys(tokens: Iterator<RegExpExecArray>): Readonly<{ keys: string[]; isOptional: boolean }> {
  const keys: string[] = [];
  let [best, run] = [[""], ""];
  const consider = (candidate: string[]): void => {
    if (worthOf(candidate) > worthOf(best)) best = candidate;
  };
  for (;;) {
    const [, atom = ")", repeat = ""] = tokens.next().value ?? [];
    const [, sign, letter, escaped] = LITERAL.exec(atom) ?? [];
    const literal = sign ?? letter ?? escaped;
    if (literal !== undefined && repeat === "") {
      run += literal;
      continue;
    }
    consider([run]);
    run = "";
    if (atom.startsWith("(")) {
      const group = readKeys(tokens);
      if (!group.isOptional && !/[=!]/.test(atom)) consider(group.keys);
    } else if (atom === "|" || atom === ")") {
      keys.push(...best);
      best = [""];
      if (atom === ")") return { keys, isOptional: repeat !== "" };
    }
  }
}

/** A slot depends on this many characters, since `roll` shifts earlier ones out. */
const WINDOW = 4;
const SLOTS = 2 ** (3 * WINDOW);
const roll = (slot: number, code: number): number => ((slot << 3) ^ code) & (SLOTS - 1);

const { charCodeAt } = String.prototype;

type Key = Readonly<{ key: string; pattern: RegExp }>;
type Screen = (text: string) => readonly RegExp[];

function screenOf(keys: readonly Key[]): Screen {
  const short = keys.filter(({ key }) => key.length < WINDOW);
  const anyShort = new RegExp(short.map(({ key }) => key.replace(/[^\w\x80-\uffff]/g, "\\$&")).join("|"));
  const byEnding = new Array<Key[] | undefined>(SLOTS).fill(undefined);
  for (const one of keys.filter(({ key }) => key.length >= WINDOW)) {
    const slot = one.key.split("").reduce((sofar, character) => roll(sofar, character.charCodeAt(0)), 0);
    byEnding[slot] = [...(byEnding[slot] ?? []), one];
  }
  return (text) => {
    const found: RegExp[] = [];
    for (let at = 0, slot = 0, { length } = text; at < length; at++) {
      slot = roll(slot, charCodeAt.call(text, at));
      const candidates = byEnding[slot];
      if (candidates === undefined) continue;
      for (const { key, pattern } of candidates)
        if (text.endsWith(key, at + 1) && !found.includes(pattern)) found.push(pattern);
    }
    if (short.length > 0 && anyShort.test(text))
      for (const { key, pattern } of short) if (text.includes(key) && !found.includes(pattern)) found.push(pattern);
    return found;
  };
}

/** Makes a test that gives those of the patterns which may match in a text. They must not ignore case. */
export function screenFor(patterns: readonly RegExp[]): Screen {
  const keysOf = (pattern: RegExp): Key[] =>
    [...new Set(readKeys(pattern.source.matchAll(TOKEN)).keys)].map((key) => ({ key, pattern }));
  let screen: Screen | undefined;
  return (text) => {
    screen ??= screenOf(patterns.flatMap(keysOf));
    return screen(text);
  };
}

const screens = new Map<RegExp, Screen>();

/** Whether a folded text has one of a list's phrases. */
export function hasPhrase(folded: string, phrases: RegExp): boolean {
  if (!screens.has(phrases)) screens.set(phrases, screenFor([phrases]));
  return (screens.get(phrases) as Screen)(folded).length > 0 && folded.search(phrases) >= 0;
}
