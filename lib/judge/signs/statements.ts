// Finds the sentences in which a page says that something has moved or ended, and what each says it of.
import type { Page } from "../../page/page.ts";
import { sentences } from "../../page/tokens.ts";
import { fold } from "../condition/phrases/notation.ts";
import { ACTS, type Fate, FILLER, HARMLESS, PART_OF, POINTERS, STAMPS, STATES, SUBJECTS } from "./notice-phrases.ts";

/** `stamp` is a word such as "RETRACTED", and `pointer` a phrase such as "can now be found at". `other` may be a name. */
export type Subject = keyof typeof SUBJECTS | "stamp" | "pointer" | "other";

type Claim = Readonly<{
  fate: Fate;
  subject: Subject;
  /** The subject's words, and the state's, without case or accents. */
  who: string;
  what: string;
  /** What follows the state in the sentence. */
  rest: string;
}>;

export type Statement = Claim &
  Readonly<{
    sentence: string;
    /** The index of its block. The title has none. */
    block?: number;
    /** How much prose a reader meets before that block. */
    proseBefore: number;
  }>;

/** Banners stand at the top, or at the very end of the markup, from where a style sheet lifts them. */
const READ = { firstChars: 3000, lastBlocks: 6, blockChars: 600, shortestLine: 4 };
const PROSE_CHARS = 60;
const CLAUSE_BREAK = /[,:;!()[\]|*]| [-–—] | that (?!you)/;
const STAMP = /^[^\p{L}]*(\p{L}[\p{L} ]{1,30}?) ?(?:$|[:.!\])】]| [-–—|] )|[[(](\p{L}[\p{L} ]{1,30})[\])]$/u;

const entriesOf = (table: Partial<Record<Fate, RegExp>>) => Object.entries(table) as [Fate, RegExp][];
const [STATE_LIST, ACT_LIST, STAMP_LIST] = [entriesOf(STATES), entriesOf(ACTS), entriesOf(STAMPS)];

/** The last clause before a state, less the filler words at its end. */
function subjectWordsOf(before: string): string {
  const clause =
    before
      .replace(/\([^)]*\)/g, "")
      .split(CLAUSE_BREAK)
      .at(-1) ?? "";
  const words = clause
    .replace(/'(?=ve|re|s |$)/g, " ")
    .replace(/ n'/g, " n ")
    .split(" ")
    .filter(Boolean);
  while (FILLER.test(words.at(-1)?.replace(/\.$/, "") ?? "")) words.pop();
  return words.join(" ").replace(/^[^\p{L}\d]+/u, "");
}

function subjectOf(who: string): Subject {
  for (const [subject, pattern] of Object.entries(SUBJECTS)) {
    const found = pattern.exec(who);
    if (found) return PART_OF.test(who.slice(0, found.index)) ? "other" : (subject as Subject);
  }
  return "other";
}

function claimsIn(folded: string, isOpening: boolean): Claim[] {
  const claims: Claim[] = [];
  const add = (fate: Fate, pattern: RegExp, subject?: Subject): void => {
    if (folded.search(pattern) < 0) return;
    for (const { 0: what, index } of folded.matchAll(pattern)) {
      const who = subject ? "" : subjectWordsOf(folded.slice(0, index));
      claims.push({ fate, subject: subject ?? subjectOf(who), who, what, rest: folded.slice(index + what.length) });
    }
  };
  for (const [fate, pattern] of STATE_LIST) add(fate, pattern);
  for (const [fate, pattern] of ACT_LIST) add(fate, pattern, "itself");
  add("moved", POINTERS, "pointer");
  const [, first, last] = (isOpening && STAMP.exec(folded)) || [];
  const stamp = first ?? last ?? "";
  const [fate] = STAMP_LIST.find(([, pattern]) => pattern.test(stamp)) ?? [];
  if (fate) claims.push({ fate, subject: "stamp", who: "", what: stamp, rest: "" });
  return claims.length > 0 && folded.search(HARMLESS) >= 0 ? [] : claims;
}

const statementsIn = (text: string, place: Pick<Statement, "block" | "proseBefore">): Statement[] =>
  sentences(text.slice(0, READ.blockChars)).flatMap((sentence, i) =>
    claimsIn(fold(sentence), i === 0).map((claim) => ({ ...claim, ...place, sentence })),
  );

function findStatements({ title, blocks }: Page): Statement[] {
  const found = statementsIn(title, { proseBefore: 0 });
  let [proseBefore, charsRead] = [0, 0];
  for (const [block, { text, region, tag, hidden }] of blocks.entries()) {
    const isMenuItem = region !== "main" && tag === "li" && text.length < 30;
    if (hidden || isMenuItem || tag === "option" || text.length < READ.shortestLine) continue;
    if (charsRead < READ.firstChars || block >= blocks.length - READ.lastBlocks) {
      found.push(...statementsIn(text, { block, proseBefore }));
      if (region === "main") charsRead += Math.min(text.length, READ.blockChars);
    }
    if (region === "main" && text.length >= PROSE_CHARS) proseBefore += text.length;
  }
  return found;
}

/** A page is asked twice: once to judge it, and once to remember it. */
const known = new WeakMap<Page, readonly Statement[]>();

export function statementsOf(page: Page): readonly Statement[] {
  const statements = known.get(page) ?? findStatements(page);
  known.set(page, statements);
  return statements;
}
