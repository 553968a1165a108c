// A collection's lists: comparing them, and having one take the place of another that was imported under another name.
import { z } from "zod";
import { RefusalError } from "../../ports/errors.ts";
import { batches } from "../../ports/many.ts";
import { recordActivity } from "../activity.ts";
import { line } from "../fields.ts";
import { defineJob, jobView, startJob, tallied } from "../jobs/job.ts";
import { runJobBriefly } from "../jobs/run.ts";
import { onCollection } from "../operation.ts";
import { isLikelyReplaced, type Overlap, overlapsWith, requireList } from "./census.ts";
import { refuseIfFollowed } from "./followed.ts";
import { distinctIds, forgetList, isRemembered, type Memory, recall, remember } from "./memory.ts";
import { retire } from "./operations.ts";
import { dropStaleCitations } from "./review.ts";
import { type Surveyed, survey } from "./survey.ts";

/** `closest` is the list with which it shares most links. `isLikelyVersion` says that the two may be one list. */
export type ListRow = Readonly<{
  name: string;
  links: number;
  closest: string | null;
  shared: number;
  isLikelyVersion: boolean;
}>;

export const compareListsJob = defineJob<Record<string, never>, Surveyed>({
  kind: "compare-lists",
  async *run(ports, { id: jobId, checkpoint, collectionId = "" }) {
    const { surveyed, census } = yield* survey({ ports, jobId, collectionId, names: [] }, checkpoint, (at) => at);
    const rows = Object.entries(census).flatMap(([id, { name, links }]): ListRow[] => {
      if (name === undefined) return [];
      const closest: Overlap | undefined = overlapsWith(census, id).find(({ shared }) => shared > 0);
      const { shared = 0 } = closest ?? {};
      const isLikelyVersion =
        closest !== undefined &&
        (isLikelyReplaced(closest, links) || isLikelyReplaced({ name, links, shared }, closest.links));
      return [{ name, links, closest: closest?.name ?? null, shared, isLikelyVersion }];
    });
    // The rows are stored with the checkpoint of a survey that has ended, so they are not given twice.
    if (!checkpoint || checkpoint.after !== undefined)
      yield { checkpoint: surveyed, rows: rows.sort((a, b) => a.name.localeCompare(b.name)) };
    return { lists: rows.length };
  },
});

export const compareLists = onCollection({
  method: "POST",
  path: "/collections/{id}/lists/comparisons",
  summary: "Count the links that each imported list cites, and that it shares with another. The job's rows list them",
  status: 202,
  needs: "curator",
  input: {},
  output: jobView,
  async run(context) {
    const job = await startJob(context, compareListsJob, {});
    await runJobBriefly(context.home, job);
    return job;
  },
});

type Replacing = Readonly<{ earlier: string; later: string; retire?: boolean; dryRun?: boolean }>;
export type Replaced = Replacing & Readonly<Record<"uncited" | "retired", number>>;

type Reached = Readonly<{
  learnt?: Surveyed;
  reviewed: number;
  tally: Readonly<Record<"uncited" | "retired", number>>;
}>;

const AT_A_TIME = 500;

export const replaceListJob = defineJob<Replacing, Reached>({
  kind: "replace-list",
  async *run(ports, { id: jobId, input, checkpoint, collectionId = "", by }) {
    const { retire, dryRun } = input;
    let reached = checkpoint ?? { reviewed: 0, tally: { uncited: 0, retired: 0 } };
    const wanted = { ports, jobId, collectionId, names: [input.earlier] };
    const { surveyed, census, found } = yield* survey(wanted, reached.learnt, (learnt) => ({ ...reached, learnt }));
    const [replaced, source] = [requireList(census, input.earlier), requireList(census, input.later)];
    if (replaced === source) throw new RefusalError("invalid", "A list cannot replace itself. Name two lists.");
    // Once citations begin to go, a second survey would no longer find the earlier list.
    reached = { ...reached, learnt: surveyed };
    yield { checkpoint: reached };

    let passed = 0;
    for await (const ids of batches(distinctIds(found()), AT_A_TIME)) {
      passed += ids.length;
      if (passed <= reached.reviewed) continue;
      const rows = await dropStaleCitations({ ports, collectionId, source, replaced, retire, dryRun, by }, ids);
      reached = { ...reached, reviewed: passed, tally: tallied(reached.tally, rows) };
      yield { checkpoint: reached, rows, note: "Forgetting the earlier list's citations" };
    }
    async function* joined(): Memory {
      yield* recall(ports, collectionId, replaced);
      yield* found();
      yield* recall(ports, collectionId, source);
    }
    // A list that has no memory learns all this at its first import.
    if (!dryRun && (await isRemembered(ports, collectionId, source)))
      await remember(ports, collectionId, source, joined());
    if (!dryRun) await forgetList(ports, collectionId, replaced);
    return { ...input, ...reached.tally } satisfies Replaced;
  },
});

export const replaceList = onCollection({
  method: "POST",
  path: "/collections/{id}/lists/replacements",
  summary:
    "Have one imported list take the place of another, or preview that. The job's rows list the links that it lacks",
  status: 202,
  needs: "curator",
  input: {
    earlier: line(2000).describe("The name of the list whose citations are to be forgotten."),
    later: line(2000),
    retire,
    dryRun: z.boolean().optional(),
  },
  output: jobView,
  async run(context, { id: _, ...input }) {
    await refuseIfFollowed(context, input.earlier);
    const job = await startJob(context, replaceListJob, input);
    if (!input.dryRun) await recordActivity(context, `had ${input.later} replace ${input.earlier}`);
    return job;
  },
});
