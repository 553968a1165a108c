// Reads a collection's job, and its rows, for a screen.
import type { CollectionView } from "../../app/collections.ts";
import type { JobView } from "../../app/jobs/job.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Paged } from "../../ports/table.ts";
import { asked, type Ctx } from "../env.ts";
import { collectionOf } from "./frame.tsx";

/** The job that the route's `:job` names, which must be of this kind and in the route's collection. */
export async function jobOf(c: Ctx, kind: string | RegExp): Promise<{ collection: CollectionView; job: JobView }> {
  const collection = await collectionOf(c);
  const job = await c.var.call("getJob", { id: c.req.param("job") ?? "" });
  const isOfKind = typeof kind === "string" ? job.kind === kind : kind.test(job.kind);
  if (!isOfKind || job.collectionId !== collection.id)
    throw new RefusalError("not-found", "There is no job with that id.");
  return { collection, job };
}

const ROWS_PER_PAGE = 100;
/** A job of a million rows has thousands of pages, which is more than one request can search. */
const MOST_PAGES_SEARCHED = 250;

/** A screenful of the rows that are `wanted`. Its cursor is the job's own, a dot, and how many to skip there. */
export async function rowsOf<Row>(c: Ctx, { id }: JobView, wanted: (row: Row) => boolean): Promise<Paged<Row>> {
  const [, start = "0", skipped = "0"] = asked(c, "cursor")?.match(/^(\d{1,9})\.(\d{1,9})$/) ?? [];
  const items: Row[] = [];
  let skip = Number(skipped);
  for (let cursor: string | undefined = start; cursor !== undefined; skip = 0) {
    if (Number(cursor) === Number(start) + MOST_PAGES_SEARCHED) return { items, cursor: `${cursor}.0` };
    const page: Paged<unknown> = await c.var.call("listJobRows", { id, cursor });
    const found = (page.items as Row[]).filter(wanted);
    const end = skip + ROWS_PER_PAGE - items.length;
    items.push(...found.slice(skip, end));
    if (found.length > end) return { items, cursor: `${cursor}.${end}` };
    cursor = page.cursor;
  }
  return { items };
}
