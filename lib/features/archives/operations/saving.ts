// A collection's choice to have its healthy pages saved in the Wayback Machine.
import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { defineJob, keyedJobId, startJob, stopJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { type InCollection, onCollection } from "../../../app/operation.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../../ports/clock.ts";
import { addressKeyOf } from "../../../store/catalogue/lists.ts";
import { batchesOf } from "../../../store/catalogue/read.ts";
import { editCollection } from "../../../store/collections.ts";
import { loadLinkState } from "../../../store/link-state.ts";
import { serviceSetting } from "../../../web/service.ts";
import { canSave } from "../client/save.ts";
import { mayBeDue, savedPages, savePage } from "../saving.ts";

/** The job saves pages for this long and then pauses for a minute, so that a `run` from cron can end. */
const STINT_MS = 5 * MINUTE_MS;

export const savePagesJob = defineJob<{ collectionId: string }, { after: string; asked: number; failed: number }>({
  kind: "save-pages",
  async *run(home, { input, checkpoint }) {
    const { table, clock } = home;
    let { after, asked, failed } = checkpoint ?? { after: "", asked: 0, failed: 0 };
    const stintEndsMs = clock.nowMs() + STINT_MS;
    for await (const batch of batchesOf(home, input.collectionId, 100, { after })) {
      const some = batch.some.filter(({ paused, standing }) => !paused && standing?.condition === "ok");
      const saved = await savedPages.getMany(
        table,
        some.map(({ id }) => ({ resourceId: id })),
      );
      for (const [at, { id, url }] of some.entries()) {
        const linkState = mayBeDue(saved[at], clock.nowMs()) && (await loadLinkState(table, id));
        const saving =
          linkState && !linkState.collection.paused ? await savePage(home, linkState, saved[at]) : undefined;
        if (saving?.state === "later") yield { note: saving.reason, waitUntilMs: clock.nowMs() + HOUR_MS };
        [after, asked, failed] = [
          addressKeyOf({ id, url }),
          asked + Number(Boolean(saving)),
          failed + Number(saving?.state === "failed"),
        ];
        const waitUntilMs = clock.nowMs() > stintEndsMs ? clock.nowMs() + MINUTE_MS : undefined;
        yield { checkpoint: { after, asked, failed }, done: asked, waitUntilMs };
      }
    }
    return { asked, failed };
  },
});

const savingView = z.object({
  enabled: z.boolean(),
  available: z.boolean().describe("Whether the installation has a key for Save Page Now."),
  job: latestJobView,
});

async function viewOf(context: InCollection, enabled: boolean): Promise<z.infer<typeof savingView>> {
  return {
    enabled,
    available: canSave(context.home.web),
    job: await latestJob(context, savePagesJob, WHOLE_COLLECTION),
  };
}

export const getPageSaving = onCollection({
  method: "GET",
  path: "/collections/{id}/page-saving",
  summary: "Show whether a collection's healthy pages are sent to Save Page Now",
  needs: "viewer",
  input: {},
  output: savingView,
  run: (context) => viewOf(context, context.collection.savePages === true),
});

export const setPageSaving = onCollection({
  method: "PUT",
  path: "/collections/{id}/page-saving",
  summary: "Start or stop sending a collection's healthy pages to Save Page Now, which makes their copies public",
  needs: "curator",
  input: { enabled: z.boolean() },
  output: savingView,
  async run(context, { enabled }) {
    const { home, collection } = context;
    for (const needed of enabled ? (["waybackUrl", "waybackKey"] as const) : []) serviceSetting(home.web, needed);
    await editCollection(home.table, collection.id, (before) => ({ ...before, savePages: enabled || undefined }));
    if (enabled)
      await startJob(
        context,
        savePagesJob,
        { collectionId: collection.id },
        { key: WHOLE_COLLECTION, everyMs: DAY_MS },
      );
    else await stopJob(home, keyedJobId(savePagesJob, collection.id, WHOLE_COLLECTION));
    await recordActivity(context, `${enabled ? "started" : "stopped"} saving pages in the Wayback Machine`);
    return viewOf(context, enabled);
  },
});
