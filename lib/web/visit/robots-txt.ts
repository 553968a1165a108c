// RFC 9309. Parsers on npm keep the whole file and will not say which rules apply, which is all that we can afford to store.
import { normalizeUrl } from "../../page/address.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { ROBOT_NAME } from "../wire/headers.ts";

const LONGEST_CRAWL_DELAY_MS = 30 * SECOND_MS;
/** Fits in a row of the table. */
const MOST_RULES_CHARS = 300_000;

/** `rules` has a line for each: `+` (allow) or `-` (disallow), then the pattern. The first that matches decides. */
export type Robots = Readonly<{ rules: string; crawlDelayMs: number }>;

type Group = { rules: Set<string>; delaySeconds: number; present: boolean };

const escapeOf = (byte: number): string => `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;

/** One spelling for each path. The text is in Latin-1, a character for a byte, so it suits any charset. */
const canonical = (path: string): string =>
  path.replace(/%[\da-f]{2}|[^!-~]|["'<>`{}^|]/gi, (found) => {
    const byte = found.length === 3 ? Number.parseInt(found.slice(1), 16) : found.charCodeAt(0);
    const character = String.fromCharCode(byte);
    return /[\w.~-]/.test(character) ? character : escapeOf(byte);
  });

function addLine(group: Group, field: string, value: string): void {
  if (field === "crawl-delay") group.delaySeconds = Number.parseFloat(value) || 0;
  else if (/^[/*]/.test(value)) group.rules.add((field === "allow" ? "+" : "-") + canonical(value));
}

/** Keeps the groups that name us, or else those for everyone. */
export function readRobots(bytes: Uint8Array): Robots {
  const text = Buffer.from(bytes)
    .toString("latin1")
    .replace(/^\xef\xbb\xbf/, "");
  const newGroup = (): Group => ({ rules: new Set(), delaySeconds: 0, present: false });
  const [ours, everyones] = [newGroup(), newGroup()];
  const current = new Set<Group>();
  let amongNames = false;
  for (const line of text.split(/[\r\n]+/)) {
    const [, name = "", rest = ""] = /^[ \t]*([a-z-]+)[ \t]*:[ \t]*([^#]*)/i.exec(line) ?? [];
    const [field, value] = [name.toLowerCase(), rest.replace(/(?<![ \t])[ \t]+$/, "")];
    if (field === "user-agent") {
      if (!amongNames) current.clear();
      amongNames = true;
      const token = /^(\*|[\w-]*)/.exec(value)?.[0].toLowerCase();
      const group = token === ROBOT_NAME ? ours : token === "*" ? everyones : undefined;
      if (group) current.add(Object.assign(group, { present: true }));
    } else if (field === "allow" || field === "disallow" || field === "crawl-delay") {
      amongNames = false;
      for (const group of current) addLine(group, field, value);
    }
  }
  const { rules, delaySeconds } = ours.present ? ours : everyones;
  return {
    rules: compact([...rules]),
    crawlDelayMs: Math.round(Math.min(Math.max(delaySeconds * SECOND_MS, 0), LONGEST_CRAWL_DELAY_MS)),
  };
}

/** The longest pattern wins, and "allow" wins a tie. What no rule matches is allowed, so trailing allowances say nothing. */
function compact(rules: string[]): string {
  rules.sort((a, b) => b.length - a.length || a.charCodeAt(0) - b.charCodeAt(0));
  const lines = rules.slice(0, rules.findLastIndex((rule) => rule.startsWith("-")) + 1).join("\n");
  // The shortest rules are the broadest, so those are kept.
  return lines.length <= MOST_RULES_CHARS ? lines : lines.slice(-MOST_RULES_CHARS).replace(/^.*\n?/, "");
}

/** Taking each piece at its first place is enough for `*`, and never backtracks. */
function matches(pattern: string, path: string): boolean {
  const anchored = pattern.endsWith("$");
  const [start = "", ...pieces] = (anchored ? pattern.slice(0, -1) : pattern).split("*");
  if (!path.startsWith(start)) return false;
  if (anchored && pieces.length === 0) return path === start;
  const end = anchored ? (pieces.pop() ?? "") : "";
  let at = start.length;
  for (const piece of pieces) {
    const found = path.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return path.length - end.length >= at && path.endsWith(end);
}

export function robotsAllow(rules: string, address: string): boolean {
  if (!rules) return true;
  const { pathname, search } = new URL(address);
  if (pathname === "/robots.txt") return true;
  const path = canonical(pathname + search);
  return !rules
    .split("\n")
    .find((rule) => matches(rule.slice(1), path))
    ?.startsWith("-");
}

/** The addresses in a robots.txt's `Sitemap` lines, which belong to no group. */
export const sitemapsNamedIn = (bytes: Uint8Array | undefined, origin: string): string[] =>
  [...new TextDecoder().decode(bytes).matchAll(/^[ \t]{0,9}sitemap[ \t]{0,9}:[ \t]{0,9}(\S+)/gim)].flatMap(
    ([, address = ""]) => normalizeUrl(address, origin) ?? [],
  );
