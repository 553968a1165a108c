// Publishing the readers' script, keeping it up to date, and taking it down.
import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { time } from "../../../app/fields.ts";
import { startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { HOUR_MS, MINUTE_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { rowExists } from "../../../ports/table.ts";
import { publishedKey, publishedPath, readPublished } from "../../../store/published.ts";
import { MOST_HOSTS, publications, scriptOf } from "../publication.ts";
import { readersScriptJob } from "./job.ts";

export { readersScriptJob };

const scriptView = z.object({
  enabled: z.boolean(),
  url: z
    .string()
    .optional()
    .describe("Where readers' browsers fetch it. Absent if the installation has no public address."),
  tag: z.string().optional().describe("The HTML to put in the institution's pages."),
  publishedAt: time.optional(),
  replacements: z.int().optional().describe("How many addresses it sends elsewhere."),
  notices: z.int().optional().describe("How many addresses it puts a notice before."),
  leftOut: z.int().optional().describe("How many more there are, for which the script has no room."),
  privateHosts: z
    .array(z.string())
    .readonly()
    .optional()
    .describe("Hosts whose pages are left out, because their addresses are private."),
  publicHosts: z.array(z.string()).readonly().optional(),
  job: latestJobView,
});

async function viewOf(context: InCollection): Promise<z.infer<typeof scriptView>> {
  const { table, settings } = context.home;
  const collectionId = context.collection.id;
  const job = await latestJob(context, readersScriptJob, WHOLE_COLLECTION);
  const publication = await publications.get(table, { collectionId });
  if (!publication) return { enabled: false };
  const { publishedAt, replacements, notices, leftOut, privateHosts, publicHosts } = publication;
  const base = settings.publishedUrl ?? settings.publicUrl;
  const url = base && base + publishedPath(scriptOf(collectionId));
  // The two attributes keep the browser from sending cookies, and from saying which page is being read.
  const tag = url && `<script src="${url}" async crossorigin="anonymous" referrerpolicy="no-referrer"></script>`;
  return { enabled: true, url, tag, publishedAt, replacements, notices, leftOut, privateHosts, publicHosts, job };
}

export const getReadersScript = onCollection({
  method: "GET",
  path: "/collections/{id}/readers-script",
  summary: "Show whether a collection publishes a script for its readers, and the tag that loads it",
  needs: "curator",
  input: {},
  output: scriptView,
  run: viewOf,
});

export const setReadersScript = onCollection({
  method: "PUT",
  path: "/collections/{id}/readers-script",
  summary: "Publish the readers' script, bring it up to date now, or take it down",
  needs: "curator",
  input: {
    enabled: z.boolean(),
    publicHosts: z
      .array(
        z
          .string()
          .toLowerCase()
          .regex(/^[\w.:[\]-]{1,253}$/, "must be a host's name, such as guides.example.edu"),
      )
      .max(MOST_HOSTS)
      .optional()
      .describe(
        "Hosts whose pages anyone can read, though their addresses are private here. The list stays if this is left out.",
      ),
  },
  output: scriptView,
  async run(context, { enabled, publicHosts }) {
    const { table, blobs, clock } = context.home;
    const collectionId = context.collection.id;
    const wasEnabled = (await publications.get(table, { collectionId })) !== undefined;
    // Once it is off, the job runs a last time, in case one that was under way publishes after this has ended.
    const when = enabled ? { everyMs: HOUR_MS } : { startAtMs: clock.nowMs() + MINUTE_MS };
    if (enabled && !wasEnabled) await table.put(publications.toRow({ collectionId }));
    if (enabled && publicHosts)
      await table.update(publications.key({ collectionId }), { set: { publicHosts } }, rowExists);
    if (!enabled) {
      await blobs.deleteMany([publishedKey(scriptOf(collectionId))]);
      await table.delete(publications.key({ collectionId }));
    }
    await startJob(context, readersScriptJob, { collectionId }, { key: WHOLE_COLLECTION, ...when });
    if (enabled !== wasEnabled)
      await recordActivity(context, `${enabled ? "published" : "took down"} the readers' script`);
    return viewOf(context);
  },
});

export const getReadersScriptFile = onCollection({
  method: "GET",
  path: "/collections/{id}/readers-script/file",
  summary: "Get the published script, to serve it from a site of your own",
  needs: "curator",
  input: {},
  output: z.object({ script: z.string() }),
  // Masking would take the code for addresses and spoil it. No address with a credential is ever put in it.
  revealsSecret: true,
  async run({ home, collection }) {
    const script = await readPublished(home.blobs, scriptOf(collection.id));
    if (script === undefined)
      throw new RefusalError("not-found", `"${collection.name}" has not published a readers' script.`);
    return { script };
  },
});
