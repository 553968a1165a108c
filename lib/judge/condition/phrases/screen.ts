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
const SLOTS = 2 ** (4 * WINDOW);
const roll = (slot: number, code: number): number => ((slot << 4) ^ code) & (SLOTS - 1);

const { charCodeAt } = String.prototype;

type Key = Readonly<{ key: string; pattern: RegExp }>;
/** Where in a text one of a pattern's keys stands. */
type Hit = Readonly<{ pattern: RegExp; at: number }>;

function scannerOf(keys: readonly Key[]): (text: string) => Hit[] {
  const short = keys.filter(({ key }) => key.length < WINDOW);
  const anyShort = new RegExp(short.map(({ key }) => key.replace(/[^\w\x80-\uffff]/g, "\\$&")).join("|"), "g");
  const byEnding = new Map<number, Key[]>();
  const isEnding = new Uint8Array(SLOTS);
  for (const one of keys.filter(({ key }) => key.length >= WINDOW)) {
    const slot = one.key.split("").reduce((sofar, character) => roll(sofar, character.charCodeAt(0)), 0);
    byEnding.set(slot, [...(byEnding.get(slot) ?? []), one]);
    isEnding[slot] = 1;
  }
  return (text) => {
    const hits: Hit[] = [];
    for (let at = 0, slot = 0, { length } = text; at < length; at++) {
      slot = roll(slot, charCodeAt.call(text, at));
      if (isEnding[slot] === 0) continue;
      for (const { key, pattern } of byEnding.get(slot) ?? []) {
        // Many keys share an ending such as "tion", and the first character tells them apart most cheaply.
        const start = at + 1 - key.length;
        if (start < 0 || charCodeAt.call(text, start) !== charCodeAt.call(key, 0)) continue;
        if (text.startsWith(key, start)) hits.push({ pattern, at });
      }
    }
    anyShort.lastIndex = 0;
    for (let found = short.length > 0 && anyShort.exec(text); found; found = anyShort.exec(text)) {
      const at = found.index;
      for (const { key, pattern } of short) if (text.startsWith(key, at)) hits.push({ pattern, at });
      // Keys may overlap.
      anyShort.lastIndex = at + 1;
    }
    return hits;
  };
}

/** The keys are read at the first use, so that a command that judges nothing does not pay for them. */
function scannerFor(patterns: readonly RegExp[]): (text: string) => Hit[] {
  const keysOf = (pattern: RegExp): Key[] =>
    [...new Set(readKeys(pattern.source.matchAll(TOKEN)).keys)].map((key) => ({ key, pattern }));
  let scan: ((text: string) => Hit[]) | undefined;
  return (text) => {
    scan ??= scannerOf(patterns.flatMap(keysOf));
    return scan(text);
  };
}

type Screen = (text: string) => readonly RegExp[];

/** Makes a test that gives those of the patterns which may match in a text. They must not ignore case. */
export function screenFor(patterns: readonly RegExp[]): Screen {
  const scan = scannerFor(patterns);
  return (text) => [...new Set(scan(text).map(({ pattern }) => pattern))];
}

/** Makes a search for lists of phrases in folded text. It reads only the lines that have a list's words, one by one. */
export function searchFor(lists: readonly RegExp[]): (text: string) => (list: RegExp) => string[] {
  const scan = scannerFor(lists);
  return (text) => {
    const hits = scan(text).sort((a, b) => a.at - b.at);
    return (list) => {
      const found: string[] = [];
      let end = -1;
      for (const { pattern, at } of hits) {
        if (pattern !== list || at <= end) continue;
        const next = text.indexOf("\n", at);
        end = next < 0 ? text.length : next;
        found.push(...(text.slice(text.lastIndexOf("\n", at) + 1, end).match(list) ?? []));
      }
      return found;
    };
  };
}
