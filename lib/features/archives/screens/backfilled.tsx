// One backfill of a collection: how far it has got, and the links that had gone wrong before they were added.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { JobView } from "../../../app/jobs/job.ts";
import { isUnderWay } from "../../../app/jobs/record.ts";
import { collectionPath, mayCurate, showCollection } from "../../../console/collections/frame.tsx";
import { jobOf } from "../../../console/collections/jobs.ts";
import { asked, type ConsoleEnv, type Ctx } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { Named } from "../../../console/ui/address.tsx";
import { PostButton } from "../../../console/ui/form.tsx";
import { Working } from "../../../console/ui/job.tsx";
import { Card, Pager } from "../../../console/ui/page.tsx";
import type { Paged } from "../../../ports/table.ts";
import { counted } from "../../../stats/figures.ts";
import type { BackfillRow } from "../backfill.ts";
import { BACKFILL_KINDS, Backfilled, tallyOf } from "./backfill.tsx";

/** Each link's rows are a read of their own, so a screen looks through only so many. */
const LINKS_PER_PAGE = 200;

export const backfillPath = ({ collectionId = "", kind, id }: JobView): string =>
  collectionPath({ id: collectionId }, `/${kind}/${id}`);

async function wrongRowsOf(c: Ctx, job: JobView): Promise<Paged<BackfillRow>> {
  const items: BackfillRow[] = [];
  let cursor = asked(c, "cursor");
  for (let read = 0; read < LINKS_PER_PAGE; read++) {
    const page = await c.var.call("listJobRows", { id: job.id, cursor });
    items.push(...(page.items as BackfillRow[]).filter(({ wentWrong }) => wentWrong));
    cursor = page.cursor;
    if (cursor === undefined || items.length === tallyOf(job)?.wentWrong) return { items };
  }
  return { items, cursor };
}

async function wrongCard(c: Ctx, collection: CollectionView, job: JobView): Promise<Child> {
  const { wentWrong = 0 } = tallyOf(job) ?? {};
  if (wentWrong === 0) return null;
  const { items, cursor } = await wrongRowsOf(c, job);
  return (
    <Card title={`${counted(wentWrong, "link")} had gone wrong before being added`}>
      <ul class="list">
        {items.map(({ url, wentWrong }) => (
          <li>
            <Named href={withQuery(collectionPath(collection, "/links"), { q: url })} url={url} />
            <p class="hint">{wentWrong}</p>
          </li>
        ))}
      </ul>
      <Pager cursor={cursor} />
    </Card>
  );
}

async function jobScreen(c: Ctx, kind: string): Promise<Response> {
  const { collection, job } = await jobOf(c, kind);
  const stop = isUnderWay(job) && mayCurate(collection) && (
    <PostButton action={`${backfillPath(job)}/stop`}>Stop</PostButton>
  );
  return showCollection(
    c,
    collection,
    "Preservation",
    <>
      <Card title="Learning from the past" actions={stop}>
        <Working job={job} label="Reading old copies" />
        <Backfilled job={job} />
      </Card>
      {await wrongCard(c, collection, job)}
    </>,
  );
}

async function stop(c: Ctx, kind: string): Promise<Response> {
  const { job } = await jobOf(c, kind);
  await c.var.call("cancelJob", { id: job.id });
  return goTo(c, backfillPath(job), "What was fetched is kept. Another backfill will go on from there.");
}

export const backfilledRoutes = new Hono<ConsoleEnv>();
for (const kind of BACKFILL_KINDS) {
  backfilledRoutes
    .get(`/collections/:id/${kind}/:job`, (c) => jobScreen(c, kind))
    .post(`/collections/:id/${kind}/:job/stop`, (c) => stop(c, kind));
}
