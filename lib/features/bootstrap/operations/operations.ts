import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { line } from "../../../app/fields.ts";
import { uploadKey } from "../../../app/imports/operations.ts";
import { jobView, startJob } from "../../../app/jobs/job.ts";
import { type InCollection, onCollection, onOwn } from "../../../app/operation.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { checkQuery, SEED_SOURCES, settingsLackedBy } from "../sources.ts";
import { type BootstrapInput, bootstrapJob } from "./job.ts";

export const MOST_POSTS = 1000;
export const USUAL_POSTS = 100;

const source = z.enum([...SEED_SOURCES, "file"]);

const asked = {
  source,
  query: line(400).optional().describe("Words, a hashtag or an article. Every source but `file` needs one."),
  limit: z.int().min(1).max(MOST_POSTS).default(USUAL_POSTS).describe("How many posts or search results to read."),
  upload: z
    .string()
    .regex(/^\w{1,40}$/)
    .optional()
    .describe("For `file`: a Storify story, a Twitter Moment or an X archive, from `createUpload`."),
  name: line(200).optional().describe("The file's name, for messages."),
};

function inputOf({ home, collection }: InCollection, given: z.infer<z.ZodObject<typeof asked>>): BootstrapInput {
  const { source: from, query, limit, upload, name = "The file" } = given;
  if (from === "file" && upload && !query) return { source: from, blob: uploadKey(collection.id, upload), name };
  if (from === "file") throw new RefusalError("invalid", 'The source "file" takes an upload, and no query.');
  if (!query || upload) throw new RefusalError("invalid", `The source "${from}" takes a query, and no upload.`);
  checkQuery(home.web, from, query);
  return { source: from, query, most: limit };
}

export const startBootstrap = onCollection({
  method: "POST",
  path: "/collections/{id}/bootstraps",
  summary: "Suggest the links of an article, a search, social posts or a story. The job's rows say what became of each",
  status: 202,
  needs: "curator",
  input: asked,
  output: jobView,
  async run(context, given) {
    const input = inputOf(context, given);
    const job = await startJob(context, bootstrapJob, input);
    const where = input.source === "file" ? `in ${given.name ?? "a file"}` : `for "${input.query}" (${input.source})`;
    await recordActivity(context, `looked for links ${where}`);
    return job;
  },
});

export const listBootstrapSources = onOwn({
  method: "GET",
  path: "/bootstrap-sources",
  summary: "List the sources from which links can be suggested, and which of them are set up",
  needs: "viewer",
  input: {},
  output: z.object({
    items: z.array(
      z.object({
        source,
        available: z.boolean(),
        needs: z.string().optional().describe("The settings that it lacks."),
      }),
    ),
  }),
  run: async ({ home }) => ({
    items: source.options.map((name) => {
      const needs = name === "file" ? undefined : settingsLackedBy(home.web, name);
      return { source: name, available: needs === undefined, needs };
    }),
  }),
});
