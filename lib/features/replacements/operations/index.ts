// Searching for what could stand in for a lost page. A curator accepts one by giving the link its address.
import { z } from "zod";
import { sentences, time } from "../../../app/fields.ts";
import { defineJob, jobView, startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView } from "../../../app/jobs/latest.ts";
import { onLink } from "../../../app/operation.ts";
import { requireLinkState } from "../../../store/link-state.ts";
import { KINDS, SOURCES } from "../rank.ts";
import { BASES, type Search, searches, searchFor } from "../search.ts";

export { findFirstReplacements, firstReplacementsJob, searchAfterFirstCheck } from "./first-check.ts";

export const findReplacementsJob = defineJob<{ resourceId: string }>({
  kind: "find-replacements",
  async *run(home, { input: { resourceId }, signal }) {
    const linkState = await requireLinkState(home.table, resourceId);
    yield { note: "Looking for replacements" };
    return { found: await searchFor(home, linkState, signal) };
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
