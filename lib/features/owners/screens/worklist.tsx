// One owner's worklist, or what has no owner, as a curator sees it.
import { Hono } from "hono";
import { collectionOf, collectionPath, showCollection } from "../../../console/collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { PostButton } from "../../../console/ui/form.tsx";
import { Card } from "../../../console/ui/page.tsx";
import type { OwnerView } from "../operations/index.ts";
import { Tasks } from "./tasks.tsx";

export const worklistPath = (collection: Readonly<{ id: string }>, ownerId?: string): string =>
  collectionPath(collection, ownerId ? `/owners/worklist?owner=${ownerId}` : "/owners/worklist");

function hintOf(owner: OwnerView | undefined): string {
  if (!owner)
    return "No source names an owner for these. To hand one to somebody, set the owner in its link's settings.";
  if (!owner.email) return "They have no address, so they are not told of these.";
  return owner.unsubscribed ? `${owner.email} has unsubscribed.` : `Their address is ${owner.email}.`;
}

async function screen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const wanted = { id: collection.id, owner: asked(c, "owner"), cursor: asked(c, "cursor") };
  const { owner, ...tasks } = await c.var.call("getWorklist", wanted);
  const actions = (
    <>
      {owner?.toldAt && (
        <PostButton action={collectionPath(collection, "/owners/renew")} fields={{ owner: owner.id }}>
          Replace their link
        </PostButton>
      )}
      <a class="button" href={collectionPath(collection, "/owners")}>
        All owners
      </a>
    </>
  );
  return showCollection(
    c,
    collection,
    "Owners",
    <>
      <Card
        title={owner ? `Worklist of ${owner.name}` : "Links with no owner"}
        hint={hintOf(owner)}
        actions={actions}
      />
      <Tasks {...tasks} isForCurator />
    </>,
  );
}

async function renew(c: Ctx, form: Posted): Promise<Response> {
  const [id, owner] = [idOf(c), form.text("owner")];
  await c.var.call("renewWorklistLink", { id, owner });
  await c.var.call("refreshWorklists", { id });
  return goTo(c, worklistPath({ id }, owner), "The old link no longer works. Their next digest has a new one.");
}

export const worklistRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/owners/worklist", screen)
  .post("/collections/:id/owners/renew", submit(renew));
