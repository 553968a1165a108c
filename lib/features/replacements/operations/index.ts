// Searching for what could stand in for a lost page. A curator accepts one by giving the link its address.
import { z } from "zod";
import { sentences, time } from "../../../app/fields.ts";
import { defineJob, jobView, startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView } from "../../../app/jobs/latest.ts";
import { onLink } from "../../../app/operation.ts";
import { type Iso, iso } from "../../../ports/clock.ts";
import { recordType } from "../../../ports/records.ts";
import type { Home } from "../../../settings/home.ts";
import { lastGoodVisit, wholePage } from "../../../store/history.ts";
import { type LinkState, requireLinkState } from "../../../store/link-state.ts";
import { linkPk } from "../../../store/records/link.ts";
import { ServiceError } from "../../../web/contract.ts";
import { findArchivedCopy, mayAskArchive, openArchive } from "../../archives/index.ts";
import { type Findings, findReplacements as find, type Lost } from "../find.ts";
import { KINDS, SOURCES } from "../rank.ts";
import { siblingsOf } from "../siblings.ts";

const BASES = ["snapshot", "archived-copy", "no-copy"] as const;
type Basis = (typeof BASES)[number];

/** The last search for `url`. All that it holds comes from pages that we fetched, and nothing from a search service. */
type Search = Findings & Readonly<{ resourceId: string; url: string; searchedAt: Iso; basis: Basis }>;

const searches = recordType<Search, { resourceId: string }>(({ resourceId }) => ({
  pk: linkPk(resourceId),
  sk: "replacements",
}));

async function bestCopy(
  home: Home,
  linkState: LinkState,
): Promise<Readonly<{ basis: Basis; copy?: Lost["copy"]; note?: string }>> {
  const good = await lastGoodVisit(home.table, linkState);
  const page = good && (await wholePage(home, good));
  if (good && page?.blocks.length) return { basis: "snapshot", copy: { page, finalUrl: good.exchange.finalUrl } };
  if (!mayAskArchive(home.settings, linkState.link.url)) return { basis: "no-copy" };
  try {
    const copy = await findArchivedCopy(home, openArchive({ web: home.web }), linkState);
    return copy?.page.blocks.length ? { basis: "archived-copy", copy } : { basis: "no-copy" };
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    return { basis: "no-copy", note: `No archived copy could be looked for. ${error.message}` };
  }
}

export const findReplacementsJob = defineJob<{ resourceId: string }>({
  kind: "find-replacements",
  async *run(home, { input: { resourceId } }) {
    const { table, web, clock } = home;
    const linkState = await requireLinkState(table, resourceId);
    const { link, collection } = linkState;
    const { url, title } = link;
    yield { note: "Looking for its last good copy" };
    const { basis, copy, note } = await bestCopy(home, linkState);
    yield { note: "Looking for replacements" };
    const siblings = await siblingsOf(home, link, [title ?? "", copy?.page.title ?? ""]);
    const found = await find({ web, clock, ignoreRobots: collection.ignoreRobots }, { url, title, copy, siblings });
    const notes = note ? [note, ...found.notes] : found.notes;
    await table.put(searches.toRow({ ...found, notes, resourceId, url, basis, searchedAt: iso(clock.nowMs()) }));
    return { found: found.replacements.length };
  },
});

export const findReplacements = onLink({
  method: "POST",
  path: "/resources/{id}/replacements",
  summary: "Search for pages that could stand in for a link",
  status: 202,
  needs: "curator",
  input: {},
  output: jobView,
  run: (context) => startJob(context, findReplacementsJob, { resourceId: context.link.id }, { key: context.link.id }),
});

const replacementView = z
  .object({
    url: z.string(),
    source: z.enum(SOURCES),
    score: z.number().describe("From 0 to 1."),
    kind: z
      .enum(KINDS)
      .describe(
        "`same`: confidently the lost page. `similar`: like it. `substitute`: on its subject, where no copy is known.",
      ),
    title: z.string(),
    reasons: sentences,
    resemblance: z.number().optional(),
    cosine: z.number(),
    restorationError: z.number().optional().describe("How much it would disturb the collection. 0 is not at all."),
    pick: z.enum(["top-ranked", "top-similar"]).optional(),
  })
  .meta({ id: "Replacement" });

export const getReplacements = onLink({
  method: "GET",
  path: "/resources/{id}/replacements",
  summary: "Show what the last search for replacements found, best first",
  needs: "viewer",
  input: {},
  output: z.object({
    items: z.array(replacementView).readonly(),
    searchedAt: time.optional().describe("Absent until its present address has been searched for."),
    basis: z.enum(BASES).optional().describe("What the pages were compared with."),
    signature: z.array(z.string()).readonly(),
    keyPhrases: z.array(z.string()).readonly(),
    notes: sentences.describe("What could not be looked at."),
    job: latestJobView,
  }),
  async run(context) {
    const { home, link } = context;
    const job = await latestJob(context, findReplacementsJob, link.id);
    const stored = await searches.get(home.table, { resourceId: link.id });
    const search: Partial<Search> = stored?.url === link.url ? stored : {};
    const { replacements: items = [], searchedAt, basis, signature = [], keyPhrases = [], notes = [] } = search;
    return {
      items,
      searchedAt,
      basis,
      signature,
      keyPhrases,
      notes,
      job,
    };
  },
});
