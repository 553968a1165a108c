// A link's "Archives" tab: its last good copies, and learning from older ones.
import { Hono } from "hono";
import { isUnderWay } from "../../../app/jobs/record.ts";
import { mayCurate } from "../../../console/collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { allowUploads } from "../../../console/frame/uploads.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { linkOf, linkPath, showLink } from "../../../console/link/frame.tsx";
import { Working } from "../../../console/ui/job.tsx";
import { Card } from "../../../console/ui/page.tsx";
import { BACKFILL_KINDS, BACKFILL_PURPOSE, Backfilled, BackfillForm, startBackfill, tallyOf } from "./backfill.tsx";
import { copiesCard } from "./copies.tsx";

const archivesPath = (c: Ctx): string => linkPath({ id: idOf(c) }, "/archives");

async function archivesScreen(c: Ctx): Promise<Response> {
  const subject = await linkOf(c);
  const { link, collection } = subject;
  const jobId = asked(c, "job");
  const named = jobId === undefined ? undefined : await c.var.call("getJob", { id: jobId });
  const job = named && BACKFILL_KINDS.includes(named.kind) ? named : undefined;
  await allowUploads(c, collection);
  return showLink(
    c,
    subject,
    "Archives",
    <>
      {await copiesCard(c, subject, linkPath(link, "/copies"))}
      {mayCurate(collection) && (
        <Card id="backfill" title="Learn from its past" hint={BACKFILL_PURPOSE}>
          <Working job={job} label="Reading old copies" />
          {job && <Backfilled job={job} />}
          {job && Boolean(tallyOf(job)?.captures) && (
            <p>
              See them on <a href={linkPath(link)}>its timeline</a>, or see{" "}
              <a href={linkPath(link, "/passages")}>when each passage appeared</a>.
            </p>
          )}
          {!isUnderWay(job) && <BackfillForm c={c} action={linkPath(link, "/backfill")} collectionId={collection.id} />}
        </Card>
      )}
    </>,
  );
}

async function findCopy(c: Ctx): Promise<Response> {
  await c.var.call("findCopy", { id: idOf(c) });
  return goTo(c, archivesPath(c));
}

async function backfill(c: Ctx, form: Posted): Promise<Response> {
  const { collectionId, url } = await c.var.call("getResource", { id: idOf(c) });
  const job = await startBackfill(c, form, collectionId, url);
  return goTo(c, withQuery(archivesPath(c), { job: job.id }));
}

export const linkArchiveRoutes = new Hono<ConsoleEnv>()
  .get("/resources/:id/archives", archivesScreen)
  .post("/resources/:id/copies", submit(findCopy, archivesScreen))
  .post("/resources/:id/backfill", submit(backfill, archivesScreen));
