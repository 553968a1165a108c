// A collection's name, how its links are watched, and deleting it.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { requireRole } from "../../app/access.ts";
import type { CollectionView } from "../../app/collections.ts";
import { RefusalError } from "../../ports/errors.ts";
import { counted } from "../../stats/figures.ts";
import { type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import type { Saved } from "../frame/edits.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { Button, Checkbox, Field, Form } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";
import { savedWatching, WatchingFields, watchingIn } from "../ui/watching.tsx";
import { collectionOf, collectionPath, showCollection } from "./frame.tsx";

function Deleting({ collection }: { collection: CollectionView }): Child {
  return (
    <Card
      title="Delete the collection"
      hint={`This deletes ${counted(collection.links, "link")} with all history and snapshots, and cannot be undone.`}
    >
      <Form action={collectionPath(collection, "/delete")}>
        <Field name="confirm" label="Type the collection's name to confirm" required autocomplete="off" />
        <Button look="danger">Delete for good</Button>
      </Form>
    </Card>
  );
}

function savedOf({ name, description, paused, ignoreRobots, watching }: CollectionView): Saved {
  return { name, description, paused, ignoreRobots, ...savedWatching(watching) };
}

async function settings(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const { name, description, paused, ignoreRobots, watching, role } = collection;
  return showCollection(
    c,
    collection,
    "Settings",
    <>
      <Form action={collectionPath(collection, "/settings")} saved={savedOf(collection)} class="stack loose">
        <div class="halves">
          <Card title="The collection">
            <Field name="name" label="Name" value={name} required maxlength={100} />
            <Field name="description" label="Description" rows={3} value={description} maxlength={2000} />
            <Checkbox name="paused" label="Pause it" checked={paused} hint="No link is visited until you resume." />
            <Checkbox
              name="ignoreRobots"
              label="Visit pages that robots.txt forbids"
              checked={ignoreRobots}
              hint="Only for sites that are yours, or whose owners have agreed."
            />
          </Card>
          <Card title="How its links are watched" hint="A link's own settings override these.">
            <WatchingFields own={watching} />
          </Card>
        </div>
        <div>
          <Button look="primary">Save the settings</Button>
        </div>
      </Form>
      {role === "admin" && <Deleting collection={collection} />}
    </>,
  );
}

async function save(c: Ctx, posted: Posted): Promise<Response> {
  const form = posted.over(savedOf(await collectionOf(c)));
  const collection = await c.var.call("updateCollection", {
    id: idOf(c),
    ...form.edited({
      name: form.text("name"),
      description: form.optional("description") ?? null,
      paused: form.ticked("paused"),
      ignoreRobots: form.ticked("ignoreRobots"),
    }),
    watching: watchingIn(form),
    force: posted.ticked("force"),
  });
  return goTo(c, collectionPath(collection, "/settings"), "The settings are saved.");
}

async function remove(c: Ctx, form: Posted): Promise<Response> {
  const { id, name, role } = await collectionOf(c);
  requireRole(role, "admin", `in the collection "${name}"`);
  if (form.text("confirm").normalize() !== name.normalize())
    throw new RefusalError("invalid", `confirm: To delete the collection, type “${name}” exactly.`);
  await c.var.call("deleteCollection", { id });
  return goTo(c, "/collections", `You deleted “${name}”.`);
}

export const collectionSettingsRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/settings", settings)
  .post("/collections/:id/settings", submit(save, settings))
  .post("/collections/:id/delete", submit(remove, settings));
