// Selectors, tried on the pages that are stored: refusing one that matches nothing, finding one for a passage, and previews.
import { z } from "zod";
import type { Outline } from "../page/html/outline.ts";
import type { Focus } from "../page/page.ts";
import { shorten, squeeze } from "../page/text.ts";
import { messageOf, RefusalError } from "../ports/errors.ts";
import { counted } from "../stats/figures.ts";
import { publicIdOf } from "../store/records/visit.ts";
import { line, watching } from "./fields.ts";
import { type InCollection, type OnLink, onLink } from "./operation.ts";
import { outlineAt, sampledOutlines, type Version, versionsOf } from "./outlines.ts";
import { requireVisit } from "./visits.ts";

const PREVIEW_LIMITS = { passages: 1000, passageChars: 400 } as const;
const FIELDS = ["watch", "ignore"] as const;

type Change = Readonly<{ watch?: string | null; ignore?: string | null }>;

export const forceSelectors = z.boolean().optional().describe("Take a selector although it matches nothing.");

/** The tree and its selectors are large, and most requests need neither. */
const tools = async () => ({
  ...(await import("../page/selector.ts")),
  ...(await import("../page/html/focus.ts")),
  ...(await import("../page/html/outline.ts")),
  ...(await import("../page/html/parts.ts")),
});

const focusOf = ({ link, collection }: OnLink): Focus => ({ ...collection.watching, ...link.watching });

export async function checkSelectors(change: Change = {}): Promise<void> {
  for (const selector of [change.watch, change.ignore]) {
    if (!selector) continue;
    const { checkSelector } = await tools();
    try {
      checkSelector(selector);
    } catch (cause) {
      throw new RefusalError("invalid", messageOf(cause), { cause });
    }
  }
}

/** Only what the change adds is tried, so that a selector which has gone stale holds up no other edit. */
async function requireMatches(
  change: Change,
  before: Focus,
  pages: () => AsyncIterable<Outline> | Iterable<Outline>,
  describe: (count: number) => string,
): Promise<void> {
  for (const field of FIELDS) {
    const selector = change[field];
    if (!selector) continue;
    const { addedTo, matchesOf } = await tools();
    const added = addedTo(before[field], selector);
    if (!added) continue;
    let [tried, isFound] = [0, false];
    for await (const { nodes } of pages()) {
      tried++;
      isFound = matchesOf(added, nodes)?.size !== 0;
      if (isFound) break;
    }
    if (tried === 0 || isFound) continue;
    const remedy =
      "Choose a passage on a link's Compare tab instead, or force the selector if that part is yet to come.";
    throw new RefusalError("invalid", `watching.${field}: "${added}" matches nothing ${describe(tried)}. ${remedy}`);
  }
}

export function requireMatchesInCollection(context: InCollection, change: Change = {}): Promise<void> {
  const describe = (count: number): string =>
    `on the ${counted(count, "page")} of this collection that it was tried on`;
  return requireMatches(change, context.collection.watching, () => sampledOutlines(context), describe);
}

/** Answers with a warning if there is no copy to try them on. */
export async function requireMatchesOnLink(context: OnLink, change: Change = {}): Promise<string | undefined> {
  const before = focusOf(context);
  if (FIELDS.every((field) => !change[field] || change[field] === before[field])) return undefined;
  const pages = (await versionsOf(context)).map(({ outline }) => outline);
  if (pages.length === 0) return "No copy of this page's HTML is kept, so the selector could not be tried.";
  const describe = (count: number): string => `in ${counted(count, "stored version")} of this page`;
  await requireMatches(change, before, () => pages, describe);
  const { coverageOf } = await tools();
  const [watch, ignore] = FIELDS.map((field) =>
    change[field] === null ? context.collection.watching[field] : (change[field] ?? before[field]),
  );
  const isBlind = (page: Outline): boolean =>
    page.passages.length > 0 && coverageOf(page, { watch, ignore }).every(({ watched }) => watched === "no");
  if (ignore && pages.every(isBlind))
    throw new RefusalError("invalid", "That would leave none of the page's text to watch. Choose a smaller part.");
  return undefined;
}

const visit = z.string().max(100).optional().describe("One of the link's visits. The default is its latest version.");

async function requireVersion(context: OnLink, id: string | undefined): Promise<Version> {
  const [version] = id
    ? [await outlineAt(context.home, await requireVisit(context, id))]
    : await versionsOf(context, 1);
  if (version) return version;
  throw new RefusalError(
    "conflict",
    "Parts can be chosen only where a page's own HTML is kept: not in a file, a frame or a page that a browser had to draw.",
  );
}

export const findParts = onLink({
  method: "GET",
  path: "/resources/{id}/parts",
  summary: "Find selectors for the parts of a page that hold a passage",
  needs: "viewer",
  input: {
    passage: z.string().trim().min(1).max(1000).describe("Some of its words, as they stand on the page."),
    near: z.int().min(0).optional().describe("Its place among the page's passages, where several have those words."),
    visit,
  },
  output: z.object({
    visitId: z.string(),
    triedOn: z.int().describe("In how many other versions each selector was tried."),
    items: z
      .array(
        z.object({
          selector: z.string().describe("As `watch`, it has only this part watched."),
          ignore: z.string().describe("The value of `ignore` that adds this part to those that are ignored now."),
          passages: z.int(),
          share: z.number().describe("Of the page's text, from 0 to 1."),
        }),
      )
      .describe("The likeliest first, and then wider ones."),
  }),
  async run(context, { passage: words, near, visit }) {
    const { visit: seen, outline: page } = await requireVersion(context, visit);
    const wanted = squeeze(words).toLowerCase();
    const holding = [...page.passages.entries()].filter(([, { text }]) => text.toLowerCase().includes(wanted));
    const [[, passage] = []] = holding.toSorted(([a], [b]) => Math.abs(a - (near ?? 0)) - Math.abs(b - (near ?? 0)));
    if (!passage) throw new RefusalError("invalid", `No passage of the page has the words "${shorten(words, 80)}".`);
    if (near === undefined && holding.length > 1)
      throw new RefusalError("invalid", `${holding.length} passages have those words. Give more of the one you mean.`);

    const { addedTo, partsAround, withSameLayout } = await tools();
    const versions = (await versionsOf(context)).filter((other) => other.visit.fingerprint !== seen.fingerprint);
    const others = withSameLayout(
      page,
      versions.map(({ outline }) => outline),
    );
    const { ignore } = focusOf(context);
    const items = partsAround(passage, page, others).map((part) => ({
      ...part,
      ignore: [ignore, addedTo(ignore, part.selector)].filter(Boolean).join(", "),
    }));
    if (items.length === 0)
      throw new RefusalError(
        "conflict",
        "Nothing in the page's markup sets this passage apart from the rest for long.",
      );
    return { visitId: publicIdOf(seen), triedOn: others.length, items };
  },
});

export const previewWatching = onLink({
  method: "GET",
  path: "/resources/{id}/watched",
  summary: "Show which passages of a page are watched, or would be with other selectors",
  needs: "viewer",
  input: {
    watch: watching.shape.watch,
    ignore: line(500).optional().describe("If neither selector is given, the link's own are used."),
    visit,
  },
  output: z.object({
    visitId: z.string(),
    passages: z.array(z.object({ text: z.string(), watched: z.enum(["yes", "partly", "no"]) })),
    share: z.number().describe("How much of the page's text is watched, from 0 to 1."),
    cutShort: z.boolean(),
  }),
  async run(context, { watch, ignore, visit }) {
    await checkSelectors({ watch, ignore });
    const { visit: seen, outline } = await requireVersion(context, visit);
    const { charsOf, coverageOf } = await tools();
    const all = coverageOf(outline, watch || ignore ? { watch, ignore } : focusOf(context));
    return {
      visitId: publicIdOf(seen),
      passages: all
        .slice(0, PREVIEW_LIMITS.passages)
        .map((passage) => ({ ...passage, text: shorten(passage.text, PREVIEW_LIMITS.passageChars) })),
      share: charsOf(all.filter(({ watched }) => watched !== "no")) / Math.max(1, charsOf(all)),
      cutShort: all.length > PREVIEW_LIMITS.passages,
    };
  },
});
