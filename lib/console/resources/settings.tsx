// What the curator says of one link, and how it is watched.
import { Hono } from "hono";
import type { ResourceView } from "../../app/resources.ts";
import { LINK_LIMITS } from "../../store/links.ts";
import { collectionPath, requireCurator } from "../collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import type { Saved } from "../frame/edits.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { Button, Field, Form, PostButton } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";
import { savedWatching, WatchingFields, watchingIn } from "../ui/watching.tsx";
import { linkOf, resourcePath, showResource } from "./frame.tsx";

function savedOf({ url, expectedTitle, owner, tags, notes, watching }: ResourceView): Saved {
  return { url, title: expectedTitle, owner, tags, notes, ...savedWatching(watching) };
}

async function settings(c: Ctx): Promise<Response> {
  const link = await linkOf(c);
  const { resource, collection } = link;
  requireCurator(collection);
  const remove = (
    <PostButton
      action={collectionPath(collection, "/links/actions")}
      fields={{ action: "remove", ids: resource.id }}
      look="danger"
    >
      Remove the link…
    </PostButton>
  );
  return showResource(
    c,
    link,
    "Settings",
    <>
      <Form action={resourcePath(resource, "/settings")} saved={savedOf(resource)} class="stack loose">
        <div class="halves">
          <Card title="The link">
            <Field
              name="url"
              label="Address"
              value={resource.url}
              required
              hint="With a new address it keeps its history."
            />
            <Field
              name="title"
              label="Title"
              value={resource.expectedTitle}
              maxlength={LINK_LIMITS.titleChars}
              hint="What the link should lead to. The page is checked against it."
            />
            <Field
              name="owner"
              label="Owner"
              value={resource.owner}
              maxlength={LINK_LIMITS.ownerChars}
              hint="Give a mail address, and the link is among that person's “My links”."
            />
            <Field name="tags" label="Tags" rows={2} value={resource.tags.join("\n")} hint="One a line." />
            <Field name="notes" label="Notes" rows={5} value={resource.notes} maxlength={LINK_LIMITS.notesChars} />
          </Card>
          <Card title="How it is watched">
            <WatchingFields own={resource.watching} inherited={collection.watching} />
          </Card>
        </div>
        <div>
          <Button look="primary">Save the settings</Button>
        </div>
      </Form>
      <Card title="Remove" hint="Its visits and snapshots go too. To keep them, pause it instead." actions={remove} />
    </>,
  );
}

async function save(c: Ctx, posted: Posted): Promise<Response> {
  const before = await c.var.call("getResource", { id: idOf(c) });
  const form = posted.over(savedOf(before));
  const resource = await c.var.call("updateResource", {
    id: before.id,
    ...form.edited({
      url: form.text("url"),
      title: form.optional("title") ?? null,
      owner: form.optional("owner") ?? null,
      notes: form.optional("notes") ?? null,
      tags: form.lines("tags"),
    }),
    watching: watchingIn(form),
  });
  return goTo(c, resourcePath(resource), "The settings are saved.");
}

export const resourceSettingsRoutes = new Hono<ConsoleEnv>()
  .get("/resources/:id/settings", settings)
  .post("/resources/:id/settings", submit(save, settings));
