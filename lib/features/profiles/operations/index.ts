// Characterizing collections, and comparing them.
import { z } from "zod";
import { enterCollection } from "../../../app/access.ts";
import { defineJob, jobView, startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { mapLimited } from "../../../ports/many.ts";
import { type Comparison, compare, comparisonSchema, MOST_COMPARED } from "../compare.ts";
import { profileSchema } from "../profile.ts";
import { archiveInformant, socialInformant } from "./exposure.ts";
import type { Reached, Request } from "./measure.ts";
import { loadProfile } from "./store.ts";

/** How many links an outside service is asked about. These give a rate to within about 0.1 and 0.05. */
const ASKED_LINKS = { usual: 100, most: 400 } as const;

export const profileJob = defineJob<Request, Reached>({
  kind: "profile",
  async *run(home, { input, checkpoint }) {
    const { measure } = await import("./measure.ts");
    return yield* measure(home, input, checkpoint);
  },
});

export const measureProfile = onCollection({
  method: "POST",
  path: "/collections/{id}/profile",
  summary: "Measure a collection's profile from its addresses and stored pages",
  status: 202,
  needs: "curator",
  input: {
    archives: z.boolean().default(false).describe("Ask the web archive, for the archival rate and earlier dates."),
    social: z.boolean().default(false).describe("Ask the social networks that have a key, for the social index rate."),
    sample: z.int().min(1).max(ASKED_LINKS.most).default(ASKED_LINKS.usual).describe("How many links to ask about."),
  },
  output: jobView,
  async run(context, { archives, social, sample }) {
    // Each refuses a service that is not set up, which is better heard now than from the job.
    if (archives) archiveInformant(context.home);
    if (social) socialInformant(context.home);
    const request = { collectionId: context.collection.id, archives, social, sample };
    return startJob(context, profileJob, request, { key: WHOLE_COLLECTION });
  },
});

export const getProfile = onCollection({
  method: "GET",
  path: "/collections/{id}/profile",
  summary: "Show a collection's profile, as it was last measured",
  needs: "viewer",
  input: {},
  output: z.object({ profile: profileSchema.optional(), job: latestJobView }),
  run: async (context) => ({
    job: await latestJob(context, profileJob, WHOLE_COLLECTION),
    profile: await loadProfile(context.home, context.collection.id),
  }),
});

const others = {
  with: z
    .array(z.string().max(200))
    .max(MOST_COMPARED - 1)
    .default([])
    .describe("The ids or names of other collections that you may see."),
};

async function comparisonOf({ home, actor, collection }: InCollection, names: readonly string[]): Promise<Comparison> {
  const rest = await mapLimited(names, 8, (name) => enterCollection(home.table, actor, name, "viewer"));
  const distinct = new Map([collection, ...rest].map(({ id, name }) => [id, name]));
  const named = await mapLimited([...distinct], 8, async ([id, name]) => {
    const profile = await loadProfile(home, id);
    if (!profile) throw new RefusalError("conflict", `"${name}" has no profile yet. A curator can measure it.`);
    return { collection: name, ...profile };
  });
  return compare(named);
}

export const compareProfiles = onCollection({
  method: "GET",
  path: "/collections/{id}/comparison",
  summary: "Compare a collection's profile with those of others",
  needs: "viewer",
  input: others,
  output: comparisonSchema,
  run: (context, input) => comparisonOf(context, input.with),
});

export const getProfileReport = onCollection({
  method: "GET",
  path: "/collections/{id}/comparison/report",
  summary: "Get a profile, or a comparison of several, as one HTML file",
  needs: "viewer",
  input: others,
  output: z.object({ html: z.string().describe("It has no scripts and fetches nothing.") }),
  async run(context, input) {
    const { reportOf } = await import("../report.tsx");
    return { html: reportOf(await comparisonOf(context, input.with)) };
  },
});
