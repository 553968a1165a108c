// A new banner or passage in which a page says that it has moved, closed, been archived, superseded or retracted.
import type { Page } from "../../page/page.ts";
import { isStopWord } from "../../page/stems.ts";
import { words } from "../../page/tokens.ts";
import { fold } from "../condition/phrases/notation.ts";
import { type Fate, NEW_ADDRESS } from "./notice-phrases.ts";
import { chanceOf, digestOf, type GraveSign, newestDigests, quoted, type SignContext } from "./sign.ts";
import { type Statement, type Subject, statementsOf } from "./statements.ts";

export type NoticeMemory = Readonly<{
  /** What accepted versions have stated, so that an old banner is no news. */
  statements?: readonly string[];
  /** What the last accepted version plainly said of itself, so that its banner may be reworded. */
  fates?: readonly Fate[];
  /** The words of its title and main heading, by which a notice may name it. */
  nameWords?: readonly string[];
}>;

const MOST = { statements: 24, nameWords: 8, subjectWords: 5, blocksCompared: 60 };

/** The log-odds that a new statement near the top of a page is about the page, by its subject. */
const SUBJECT_ODDS: Readonly<Record<Subject | "name", number>> = {
  itself: 2.5,
  stamp: 0.5,
  site: 0.3,
  name: 0,
  pointer: -1.2,
  perhaps: -1.2,
  other: -6,
};

const SAYS: Readonly<Record<Fate, string>> = {
  moved: "has moved",
  closed: "has closed",
  archived: "is no longer kept up",
  deprecated: "is out of date or has been replaced",
  retracted: "has been retracted or withdrawn",
};

const keyOf = ({ who, what }: Statement): string => digestOf(`${who} ${what}`.replace(/\d/g, ""));
const tellingWords = (text: string): string[] => words(fold(text)).filter((word) => !isStopWord(word, "en"));

export function rememberNotices(page: Page, previous: NoticeMemory): NoticeMemory {
  const found = statementsOf(page);
  const statements = newestDigests(found.map(keyOf), previous.statements, MOST.statements);
  const plain = found.filter(({ subject, proseBefore }) => subject === "itself" && proseBefore < 800);
  const fates = [...new Set(plain.map(({ fate }) => fate))];
  const heading = page.blocks.find(({ tag }) => tag === "h1")?.text.slice(0, 100) ?? "";
  const nameWords = newestDigests(tellingWords(`${page.title} ${heading}`).map(digestOf), [], MOST.nameWords);
  return { ...(statements.length > 0 && { statements }), ...(fates.length > 0 && { fates }), nameWords };
}

/** Whether the subject is the name that the page had before: "Millwright is discontinued". */
function isOwnName({ who, what }: Statement, memory: NoticeMemory, { url, citedTitle = "" }: SignContext): boolean {
  const subject = tellingWords(who);
  // What "was" closed or replaced is history, which pages tell of their subjects all the time.
  if (subject.length === 0 || subject.length > MOST.subjectWords || /^(?:was|were) /.test(what)) return false;
  const [cited, host] = [tellingWords(citedTitle), URL.parse(url ?? "")?.hostname ?? ""];
  const isName = (word: string): boolean =>
    memory.nameWords?.includes(digestOf(word)) || cited.includes(word) || (word.length > 2 && host.includes(word));
  return subject.filter(isName).length >= subject.length / 2;
}

/** How much new text stands in other blocks. A banner comes alone, whereas a news item comes with others. */
function otherNewChars({ blocks }: Page, own: number | undefined, { isNew }: SignContext): number {
  const others = blocks.filter(({ text, hidden }, i) => i !== own && !hidden && text.length >= 40);
  return others
    .slice(0, MOST.blocksCompared)
    .reduce((chars, { text }) => chars + (isNew(text.slice(0, 400)) > 0.25 ? Math.min(text.length, 400) : 0), 0);
}

function logOddsOf(statement: Statement, subject: Subject | "name", page: Page, context: SignContext): number {
  const { block, proseBefore, sentence, fate, rest } = statement;
  const { tag = "title", text = page.title } = page.blocks[block ?? -1] ?? {};
  const near = block === undefined ? [] : page.links.filter((link) => link.block === block || link.block === block + 1);
  const isHeadline = near.some((link) => link.text.includes(sentence));
  const leadsOn = (near.length > 0 && !isHeadline) || fold(text).search(NEW_ADDRESS) >= 0;
  // "This blog has moved to Hugo" and "we have moved to Leeds" give no new address.
  if (fate === "moved" && !leadsOn && (subject !== "itself" || /^ (?:over )?to /.test(rest))) {
    if (subject !== "stamp" && !(subject === "site" && rest.length < 3)) return -Infinity;
  }
  const isProminent = tag === "title" || tag === "h1";
  const isListed = tag === "li" || tag === "td" || tag === "dd";
  const news = otherNewChars(page, block, context);
  const place = proseBefore <= 200 ? 1 : proseBefore <= 800 ? -0.5 : -2;
  const company = news < 300 ? 0.7 : news < 1200 || isProminent ? 0 : -2;
  // Text that was there before may only have come nearer to the top.
  const novelty = context.isNew(sentence) > 0 ? 0 : -1.5;
  const form = (isProminent ? 1.5 : 0) + (isListed ? -2 : 0) + (isHeadline && !isProminent ? -1.5 : 0);
  return SUBJECT_ODDS[subject] + place + company + novelty + form + (leadsOn ? 0.7 : 0);
}

export function noticeSign(memory: NoticeMemory, page: Page, context: SignContext): GraveSign | undefined {
  let strongest: GraveSign | undefined;
  for (const statement of statementsOf(page)) {
    const { fate, sentence } = statement;
    if (memory.fates?.includes(fate) || memory.statements?.includes(keyOf(statement))) continue;
    const isUnsure = statement.subject === "other" || statement.subject === "perhaps";
    const subject = isUnsure && isOwnName(statement, memory, context) ? "name" : statement.subject;
    const strength = subject === "other" ? 0 : chanceOf(logOddsOf(statement, subject, page, context));
    if (strength <= (strongest?.strength ?? 0)) continue;
    const reason = `A new notice says that the page, or what it presents, ${SAYS[fate]}: ${quoted(sentence)}`;
    strongest = { kind: "notice", strength, reason };
  }
  return strongest;
}
