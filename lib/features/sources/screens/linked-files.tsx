// The switch for watching the files that a collection's pages link to.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { collectionPath } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { PostButton } from "../../../console/ui/form.tsx";
import { Card } from "../../../console/ui/page.tsx";
import { grouped } from "../../../stats/figures.ts";
import { LINKED_FILE_LIMITS } from "../linked-files.ts";

export function LinkedFiles({
  collection,
  enabled,
}: Readonly<{ collection: CollectionView; enabled: boolean }>): Child {
  return (
    <Card title="Linked files">
      <p>
        The documents and data files that this collection's pages link to {enabled ? "are" : "can be"} watched too: up
        to {LINKED_FILE_LIMITS.perPage} for each page, and {grouped(LINKED_FILE_LIMITS.inAll)} in all.
      </p>
      <PostButton action={collectionPath(collection, "/linked-files")} fields={enabled ? {} : { enabled: "yes" }}>
        {enabled ? "Stop watching linked files" : "Watch linked files"}
      </PostButton>
    </Card>
  );
}

async function save(c: Ctx, form: Posted): Promise<Response> {
  const { enabled } = await c.var.call("setLinkedFiles", { id: idOf(c), enabled: form.ticked("enabled") });
  const notice = enabled ? "The files are being added." : "The files that nothing else cites are being paused.";
  return goTo(c, collectionPath({ id: idOf(c) }, "/sources"), notice);
}

/** `screen` is shown again if the change is refused. */
export const linkedFilesRoutes = (screen: (c: Ctx) => Promise<Response>): Hono<ConsoleEnv> =>
  new Hono<ConsoleEnv>().post("/collections/:id/linked-files", submit(save, screen));
