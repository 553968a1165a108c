// Mends one page, or says how it would.
import { rowExists } from "../../ports/table.ts";
import { counted } from "../../stats/figures.ts";
import { objectionTo } from "./checks.ts";
import { deleteEntries, type JournalEntry, type RunId, readEntry, runs, writeEntry } from "./journal.ts";
import { recite } from "./lists.ts";
import type { Page, Target } from "./plan.ts";
import { type Excerpt, excerptOf, type FixRow, type Result, rowOf } from "./rows.ts";
import { undoPage } from "./undo-page.ts";
import { unlessRefused, type Work } from "./work.ts";
import { KOHA } from "./writers/index.ts";
import { type Draft, digestOf, EditedMeanwhile, NotWritable, type Writer } from "./writers/writer.ts";

/** A page as a preview showed it, with the ids of the citations that it would mend. */
export type Previewed = Readonly<{ pageId: string; digest: string; citationIds: readonly string[] }>;

export type Fixing = Work &
  Readonly<{
    /** What is wrong with each new address that is broken, by its link's id. */
    broken: ReadonlyMap<string, string>;
    /** Absent in a dry run. */
    run?: RunId;
    /** The last preview's pages, by id. A dry run adds its own to `shown`. */
    previewed: ReadonlyMap<string, Previewed>;
    shown: Previewed[];
    /** Only what was previewed may be written. */
    isExact?: boolean;
  }>;

const NOT_FOUND: Result = {
  outcome: "by-hand",
  reason:
    "The address is not where it can be changed safely. It may come from a template or plugin, or stand in a code sample.",
};
const ALREADY_NEW: Result = { outcome: "skipped", reason: "The page has the new address already." };
const CHANGED_MORE = "The system itself changed more of the page as it saved it. Look at the page.";
const KEPT_OLD: Result = {
  outcome: "failed",
  reason: "The system took the edit, but kept the old address. In Koha, a MARC overlay rule may protect field 856.",
};
const EDITED_SINCE_SCAN = "The page has been edited since it was last read. Preview the fixes again.";

type Edits = Readonly<{ text: string; excerpts: Map<Target, Excerpt>; alreadyNew: Target[]; notFound: Target[] }>;

async function editsFor(draft: Draft, targets: readonly Target[]): Promise<Edits> {
  // The parsers are heavy, and most requests need none of them.
  const { rewrite } = await import("./rewriting/rewrite.ts");
  const wanted = targets.map(({ citation, newUrl }) => ({ oldUrl: citation.cited, newUrl }));
  const { text, changes } = await rewrite(draft.text, draft.syntax, wanted, targets[0]?.citation.url);
  const found: Edits = { text, excerpts: new Map(), alreadyNew: [], notFound: [] };
  for (const [at, target] of targets.entries()) {
    const { edits = [], hasNewUrl } = changes[at] ?? {};
    if (edits.length > 0) found.excerpts.set(target, excerptOf(draft.text, edits));
    else found[hasNewUrl ? "alreadyNew" : "notFound"].push(target);
  }
  return found;
}

const isMendedBy = (entry: JournalEntry | undefined, { citation }: Target): boolean =>
  entry?.page.targets.some((target) => target.citation.id === citation.id) ?? false;

/** A page may be written as the curator last saw it in a preview, or else as the last scan found it. */
async function refuseIfEdited(fixing: Fixing, { page, draft, digest }: Opened): Promise<void> {
  const seen = fixing.previewed.get(page.id);
  if (seen?.digest === digest) return;
  const isAsScanned = fixing.isExact ? false : await fixing.destinations.isAsScanned(page.source, draft);
  if (isAsScanned ?? !seen) return;
  throw new EditedMeanwhile(seen ? "The page has been edited since the preview." : EDITED_SINCE_SCAN);
}

/** `earlier` is the page's entry, if this run left the page as it now is and was then cut off. */
type Opened = Readonly<{ page: Page; writer: Writer; draft: Draft; digest: string; earlier?: JournalEntry }>;

async function open({ home, run, destinations }: Fixing, page: Page): Promise<Opened> {
  const writer = await destinations.writerFor(page.source);
  const draft = await writer.open(page.recordId ?? "");
  const digest = digestOf(writer, draft.encode(draft.text));
  const entry = run && (await readEntry(home, run, page.id));
  return { page, writer, draft, digest, earlier: entry?.digests.includes(digest) ? entry : undefined };
}

async function noteMended({ home, stale }: Fixing, { source }: Page, targets: readonly Target[]): Promise<void> {
  stale.add(source);
  if (source === KOHA) for (const { citation, newUrl } of targets) await recite(home, citation, citation.cited, newUrl);
}

/** Records that a write went through, and that it mended these citations. */
async function confirm(fixing: Fixing, run: RunId, entry: JournalEntry, targets: readonly Target[]): Promise<void> {
  const { home } = fixing;
  const written = { ...entry, isWritten: true };
  await writeEntry(home, run, written);
  const { undo } = await home.table.update(runs.key(run), { add: { fixed: targets.length } }, rowExists);
  // An undo that began during this write may have passed the page already.
  await (undo ? undoPage(fixing, written) : noteMended(fixing, entry.page, targets));
}

/** `kept` are the targets whose old address the page still has. `isExact` says that the system stored just this text. */
type Written = Readonly<{ kept: readonly Target[]; isExact: boolean }>;

async function write(
  fixing: Fixing,
  run: RunId,
  opened: Opened,
  targets: readonly Target[],
  text: string,
): Promise<Written> {
  const { page, writer, draft, earlier } = opened;
  const bytes = draft.encode(text);
  const expected = digestOf(writer, bytes);
  const entry: JournalEntry = {
    page: { ...page, targets: [...(earlier?.page.targets ?? []), ...targets] },
    original: earlier?.original ?? Buffer.from(draft.encode(draft.text)).toString("base64"),
    digests: [...(earlier?.digests ?? []), expected],
    isWritten: earlier !== undefined,
  };
  await writeEntry(fixing.home, run, entry);
  fixing.stale.add(page.source);
  const stored = await draft.save(bytes, `Mend ${counted(targets.length, "link")} (linkdrift)`).catch(async (error) => {
    // After any other error the page may have been written all the same, so its entry stays for an undo to look at.
    if (error instanceof EditedMeanwhile && !earlier) await deleteEntries(fixing.home, run, [page.id]);
    throw error;
  });
  const digest = digestOf(writer, stored);
  const isExact = digest === expected;
  const left = isExact ? undefined : await editsFor({ ...draft, text: Buffer.from(stored).toString() }, targets);
  const kept = targets.filter((target) => left?.excerpts.has(target));
  const mended = (some: readonly Target[]): Target[] => some.filter((target) => !kept.includes(target));
  const mendedPage = { ...page, targets: mended(entry.page.targets) };
  if (digest === opened.digest && !earlier) await deleteEntries(fixing.home, run, [page.id]);
  else await confirm(fixing, run, { ...entry, page: mendedPage, digests: [...entry.digests, digest] }, mended(targets));
  return { kept, isExact };
}

/** Fills in `results`. A target that has none when this throws shares the fate of the page. */
async function mend(
  fixing: Fixing,
  page: Page,
  targets: readonly Target[],
  results: Map<Target, Result>,
): Promise<undefined> {
  const { run } = fixing;
  const opened = await open(fixing, page);
  const { draft, digest, earlier } = opened;
  const edits = await editsFor(
    draft,
    targets.filter((target) => !isMendedBy(earlier, target)),
  );
  const done = targets.filter((target) => isMendedBy(earlier, target) || edits.alreadyNew.includes(target));
  for (const target of done) results.set(target, isMendedBy(earlier, target) ? { outcome: "fixed" } : ALREADY_NEW);
  if (run && earlier && !earlier.isWritten) await confirm(fixing, run, earlier, earlier.page.targets);
  if (run && done.length > 0) await noteMended(fixing, page, done);
  if (done.length === targets.length) return;
  if (run && !earlier) await refuseIfEdited(fixing, opened);
  for (const target of edits.notFound) results.set(target, NOT_FOUND);
  const changing = [...edits.excerpts.keys()];
  if (changing.length === 0) return;

  const objection = draft.objectionTo?.(draft.text) ?? draft.objectionTo?.(edits.text);
  if (objection) throw new NotWritable(objection);
  if (!run) fixing.shown.push({ pageId: page.id, digest, citationIds: changing.map(({ citation }) => citation.id) });
  const written = run && (await write(fixing, run, opened, changing, edits.text));
  const reason = written?.isExact === false ? CHANGED_MORE : undefined;
  for (const [target, excerpt] of edits.excerpts)
    results.set(target, { outcome: run ? "fixed" : "would-fix", reason, excerpt });
  for (const target of written?.kept ?? []) results.set(target, KEPT_OLD);
}

export async function fixPage(fixing: Fixing, page: Page): Promise<FixRow[]> {
  const results = new Map<Target, Result>();
  for (const target of page.targets) {
    const objection = page.whyByHand
      ? ({ outcome: "by-hand", reason: page.whyByHand } as const)
      : await objectionTo(fixing.home.table, target, fixing.broken);
    if (objection) results.set(target, objection);
  }
  const passed = page.targets.filter((target) => !results.has(target));
  const refusal =
    passed.length > 0 ? await unlessRefused(fixing, page.source, () => mend(fixing, page, passed, results)) : undefined;
  return page.targets.map((target) =>
    rowOf(fixing.destinations, page, target, results.get(target) ?? (refusal as Result)),
  );
}
