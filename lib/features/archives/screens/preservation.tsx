// A collection's "Preservation" tab: its past in the archives, and the cards that other features add.

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { JobView } from "../../../app/jobs/job.ts";
import { isUnderWay } from "../../../app/jobs/record.ts";
import { collectionOf, collectionPath, mayCurate, showCollection } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { allowUploads, signUploadOf } from "../../../console/frame/uploads.ts";
import { Slot } from "../../../console/slots.ts";
import { PostButton } from "../../../console/ui/form.tsx";
import { Badge, Card, Columns } from "../../../console/ui/page.tsx";
import { Ago } from "../../../console/ui/time.tsx";
import { BACKFILL_KINDS, BACKFILL_PURPOSE, BackfillForm, startBackfill } from "./backfill.tsx";
import { backfillPath } from "./backfilled.tsx";

/** How many of the latest jobs are searched for backfills, and how many of those are listed. */
const RECENT = { jobs: 50, backfills: 3 } as const;

function Recent({ job }: { job: JobView }): Child {
  const ended = job.state === "done" ? "See what it found" : "See why it stopped";
  return (
    <li>
      {job.by} started one <Ago at={job.createdAt} />.{" "}
      <a href={backfillPath(job)}>{isUnderWay(job) ? "See how far it has got" : ended}</a>
    </li>
  );
}

export async function backfillCard(c: Ctx, collection: CollectionView): Promise<Child> {
  const { items } = await c.var.call("listJobs", { id: collection.id, limit: RECENT.jobs });
  const recent = items.filter(({ kind }) => BACKFILL_KINDS.includes(kind)).slice(0, RECENT.backfills);
  return (
    <Card id="backfill" title="Learn from the past" hint={BACKFILL_PURPOSE}>
      {mayCurate(collection) ? (
        <BackfillForm c={c} action={collectionPath(collection, "/backfill")} collectionId={collection.id} />
      ) : (
        <p class="hint">A curator can start this.</p>
      )}
      {recent.length > 0 && (
        <div class="stack tight">
          <h3>Recent backfills</h3>
          <ul class="hint recent">
            {recent.map((job) => (
              <Recent job={job} />
            ))}
          </ul>
        </div>
      )}
    </Card>
  );
}

async function savingCard(c: Ctx, collection: CollectionView): Promise<Child> {
  const { enabled, available, job } = await c.var.call("getPageSaving", { id: collection.id });
  const state = <Badge tone={enabled ? "good" : "plain"}>{enabled ? "On" : "Off"}</Badge>;
  const { asked: sent, failed } = (enabled && job?.result) || {};
  return (
    <Card id="saving" title="Save Page Now" actions={state}>
      <p class="hint">
        Has the Wayback Machine keep a copy of each healthy page, and another when it has changed, at most once a month.
        The copies are public.
      </p>
      {!available && <p class="hint">It is not set up here. An administrator can add a key from archive.org.</p>}
      {sent !== undefined && (
        <p class="hint">
          Pages sent last time: {String(sent)}. {Boolean(failed) && `Could not be saved: ${failed}.`}
        </p>
      )}
      {enabled && (job?.error ?? job?.note) && <p class="error">{job?.error ?? job?.note}</p>}
      {mayCurate(collection) && (available || enabled) && (
        <PostButton
          action={collectionPath(collection, "/page-saving")}
          fields={{ enabled: enabled ? undefined : "on" }}
        >
          {enabled ? "Stop saving pages" : "Start saving pages"}
        </PostButton>
      )}
    </Card>
  );
}

export const PRESERVATION_CARDS = new Slot<CollectionView>();

async function preservationScreen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const [saving, cards] = await Promise.all([savingCard(c, collection), PRESERVATION_CARDS.draw(c, collection)]);
  await allowUploads(c, collection);
  return showCollection(c, collection, "Preservation", <Columns aside={saving}>{cards}</Columns>);
}

const tabPath = (c: Ctx): string => collectionPath({ id: idOf(c) }, "/preservation");

const backfill = async (c: Ctx, form: Posted): Promise<Response> =>
  goTo(c, backfillPath(await startBackfill(c, form, idOf(c))));

async function setSaving(c: Ctx, form: Posted): Promise<Response> {
  const { enabled } = await c.var.call("setPageSaving", { id: idOf(c), enabled: form.ticked("enabled") });
  return goTo(c, tabPath(c), enabled ? "Healthy pages will be saved." : "No more pages will be saved.");
}

/** Handles a button that starts a card's job, and leads back to the card with that id. */
export const startingOnCard = (card: string, start: (c: Ctx) => Promise<unknown>): ReturnType<typeof submit> =>
  submit(async (c) => {
    await start(c);
    return goTo(c, `${tabPath(c)}#${card}`);
  }, preservationScreen);

export const preservationRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/preservation", preservationScreen)
  .post("/collections/:id/backfill", submit(backfill, preservationScreen))
  .post("/collections/:id/backfill/upload", signUploadOf("captures"))
  .post("/collections/:id/page-saving", submit(setSaving, preservationScreen));
