// An edit with its words marked, and a row in a few sentences.
import { comparePages, type Span } from "../../page/diff.ts";
import { shorten } from "../../page/text.ts";
import { counted, grouped } from "../../stats/figures.ts";
import type { TermFinder } from "./contents.ts";
import type { Edit } from "./edits/edit.ts";
import { fileNameOf } from "./edits/links.ts";
import { excerpt } from "./excerpt.ts";
import type { ChangeRow, ShownEdit } from "./row-shape.ts";

const SHOWN_CHARS = { changed: 320, context: 110, quoted: 110, quotedContext: 30 };
/** A space or a small word that two rewordings have in common by chance. Left unmarked, it would break both into bits. */
const CHANCE_MATCH_CHARS = 5;

const textsOf = (spans: readonly Span[], left: Span["change"]): string =>
  spans.flatMap(({ text, change }) => (change === left ? [] : text)).join("");

/** Within each run of changes, all that went stands before all that came. */
function inRuns(spans: readonly Span[]): Span[] {
  const runs: Span[] = [];
  let run: Span[] = [];
  function endRun(): void {
    runs.push({ text: textsOf(run, "added"), change: "removed" }, { text: textsOf(run, "removed"), change: "added" });
    run = [];
  }
  for (const [at, span] of spans.entries()) {
    const isBetween = run.length > 0 && at < spans.length - 1 && span.text.length <= CHANCE_MATCH_CHARS;
    if (span.change !== "same" || isBetween) run.push(span);
    else {
      endRun();
      runs.push(span);
    }
  }
  endRun();
  return runs.filter(({ text }) => text !== "");
}

function endOf(text: string, chars: number): string {
  if (text.length <= chars) return text;
  const end = text.slice(-chars).toWellFormed();
  return `…${end.slice(end.indexOf(" ") < chars / 2 ? end.indexOf(" ") + 1 : 0)}`;
}

function trimmed({ text, change }: Span, at: number, all: readonly Span[], termsIn?: TermFinder): Span {
  const { changed, context } = SHOWN_CHARS;
  if (change !== "same") return { text: excerpt(text, changed, termsIn), change };
  if (at === 0) return { text: endOf(text, context), change };
  if (at === all.length - 1) return { text: shorten(text, context), change };
  const isLong = text.length > 2 * context;
  return { text: isLong ? `${shorten(text, context / 2)} ${endOf(text, context / 2).slice(1)}` : text, change };
}

const MOST_SPANS = 30;

function spansOf({ kind, before = "", after = "" }: Edit, termsIn?: TermFinder): Span[] {
  const asPage = (text: string) => ({ blocks: [{ text, tag: "p", region: "main" } as const], links: [] });
  const spans: readonly Span[] =
    kind === "text" && before && after
      ? comparePages(asPage(before), asPage(after)).rows.flatMap((row) => row.spans)
      : [
          { text: before, change: "removed" },
          { text: after, change: "added" },
        ];
  const runs = inRuns(spans);
  const more = runs.length > MOST_SPANS ? [{ text: "…", change: "same" } as const] : [];
  return [...runs.slice(0, MOST_SPANS), ...more].map((span, at, all) => trimmed(span, at, all, termsIn));
}

/** `termsIn` finds the terms that must stay in sight when a long passage is shortened. */
export function shownEditOf(edit: Edit, termsIn?: TermFinder): ShownEdit {
  const { kind, before, after, label, place, file } = edit;
  return {
    kind,
    change: before ? (after ? "edited" : "removed") : "added",
    label,
    place,
    file,
    spans: spansOf(edit, kind === "link" ? undefined : termsIn),
  };
}

/** Whether some of the words that went or came are left out. */
export const isShortened = ({ kind, spans }: ShownEdit): boolean =>
  kind === "text" &&
  spans.some(({ text, change }) => change !== "same" && text.length > SHOWN_CHARS.changed / 2 && /^…|…$/.test(text));

const FILE_WORDS = { data: "data file", document: "document" } as const;

/** What an edit is about, as a heading for it. Plain text needs none. */
export function subjectOf({ kind, change, place, file }: ShownEdit): string | undefined {
  if (kind === "file") return "File replaced";
  if (kind === "data") return undefined;
  if (kind === "text") return place && { title: "Title", frame: "Menu or margin", hidden: "Hidden text" }[place];
  return `Link ${file ? `to a ${FILE_WORDS[file]} ` : ""}${change === "edited" ? "changed" : change}`;
}

const quoted = (text: string, termsIn?: TermFinder): string =>
  `“${excerpt(text.trim().replace(/(?<!\.)\.$/, ""), SHOWN_CHARS.quoted, termsIn)}”`;

/** The changed words of a reworded sentence, with a few on either side. */
function rewordingOf({ spans, label }: ShownEdit, termsIn: TermFinder): string {
  const near = spans.map(({ text, change }, at) => {
    if (change !== "same" || (at > 0 && at < spans.length - 1)) return { text, change };
    return { text: (at === 0 ? endOf : shorten)(text, SHOWN_CHARS.quotedContext), change };
  });
  const where = label ? ` after ${quoted(label)}` : "";
  return `Changed ${quoted(textsOf(near, "added"), termsIn)} to ${quoted(textsOf(near, "removed"), termsIn)}${where}.`;
}

function sentenceOf(edit: ShownEdit, termsIn: TermFinder): string {
  const { kind, change, label, file, spans } = edit;
  const [before, after] = [textsOf(spans, "added"), textsOf(spans, "removed")];
  const did = { removed: "Removed", added: "Added", edited: "Changed" }[change];
  if (kind === "file") return `The file was replaced. It had ${before}, and has ${after}.`;
  if (kind === "data") return `${label}.`;
  if (kind === "text")
    return change === "edited" ? rewordingOf(edit, termsIn) : `${did} ${quoted(before || after, termsIn)}.`;
  if (file)
    return `${did} the link to the ${FILE_WORDS[file]} ${label ? `${quoted(label)} (${fileNameOf(before || after)})` : fileNameOf(before || after)}.`;
  return `${did} the link ${quoted(label ?? (before || after))}.`;
}

type Facts = Pick<ChangeRow, "termsGained" | "termsLost" | "linksRemoved" | "wordsRemoved" | "wordsAdded">;

/** Such as "12 words and 1 link removed, 3 words added". */
export function amountsOf({ wordsRemoved, wordsAdded, linksRemoved }: Facts): string {
  const removed = [
    wordsRemoved && counted(wordsRemoved, "word"),
    linksRemoved.length && counted(linksRemoved.length, "link"),
  ]
    .filter(Boolean)
    .join(" and ");
  return [removed && `${removed} removed`, wordsAdded && `${counted(wordsAdded, "word")} added`]
    .filter(Boolean)
    .join(", ");
}

/** `leading` are those that matter most of `count` edits. A passage that made way for another is told with it. */
export function summaryOf(facts: Facts, leading: readonly ShownEdit[], count: number, termsIn: TermFinder): string {
  const swap = ["removed", "added"].flatMap(
    (did) => leading.find(({ kind, change }) => kind === "text" && change === did) ?? [],
  );
  // Each edit of data is named, since no count of words covers it.
  const told = count === 2 && swap.length === 2 ? swap : leading.filter(({ kind }, at) => at === 0 || kind === "data");
  const terms = (did: string, all: readonly string[]): string =>
    all.length > 0 ? `${did} ${all.map((term) => quoted(term)).join(", ")}.` : "";
  const amounts = told.length === count && !told.some(isShortened) ? "" : amountsOf(facts);
  return [
    terms("Lost", facts.termsLost),
    terms("Gained", facts.termsGained),
    ...told.map((edit) => sentenceOf(edit, termsIn)),
    amounts && `In all, ${amounts}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** What a row is called in a digest or a feed. */
export const headingOf = ({ title, url, pages }: ChangeRow): string =>
  `${title || url}${pages > 1 ? ` and ${grouped(pages - 1)} more ${pages > 2 ? "pages" : "page"}` : ""}`;
