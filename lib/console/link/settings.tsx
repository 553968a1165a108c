// What the curator says of one link, and how it is watched.
import { Hono } from "hono";
import type { LinkView } from "../../app/one-link.ts";
import { LINK_LIMITS } from "../../store/links.ts";
import { collectionPath, requireCurator } from "../collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import type { Saved } from "../frame/edits.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { ForceBox } from "../incidents/decisions.tsx";
import { Button, Field, Form, PostButton } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";
import { savedWatching, WatchingFields, watchingIn } from "../ui/watching.tsx";
import { linkOf, linkPath, showLink } from "./frame.tsx";

function savedOf({ url, expectedTitle, owner, tags, notes, watching }: LinkView): Saved {
  return { url, title: expectedTitle, owner, tags, notes, ...savedWatching(watching) };
}

async function settings(c: Ctx): Promise<Response> {
  const subject = await linkOf(c);
  const { link, collection } = subject;
  requireCurator(collection);
  const remove = (
    <PostButton
      action={collectionPath(collection, "/links/actions")}
      fields={{ action: "remove", ids: link.id }}
      look="danger"
    >
      Remove the link…
    </PostButton>
  );
  return showLink(
    c,
    subject,
    "Settings",
    <>
      <Form action={linkPath(link, "/settings")} saved={savedOf(link)} class="stack loose">
        <div class="halves">
          <Card title="The link">
            <Field
              name="url"
              label="Address"
              value={link.url}
              required
              hint="A new address is looked at first, and the link keeps its history."
            />
            <ForceBox />
            <Field
              name="title"
              label="Title"
              value={link.expectedTitle}
              maxlength={LINK_LIMITS.titleChars}
              hint="What the link should lead to. The page is checked against it."
            />
            <Field
              name="owner"
              label="Owner"
              value={link.owner}
              maxlength={LINK_LIMITS.ownerChars}
              hint="Give a mail address, and the link is among that person's “My links”."
            />
            <Field name="tags" label="Tags" rows={2} value={link.tags.join("\n")} hint="One a line." />
            <Field name="notes" label="Notes" rows={5} value={link.notes} maxlength={LINK_LIMITS.notesChars} />
          </Card>
          <Card title="How it is watched">
            <WatchingFields own={link.watching} inherited={collection.watching} />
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
  const link = await c.var.call("updateResource", {
    id: before.id,
    ...form.edited({
      url: form.text("url"),
      title: form.optional("title") ?? null,
      owner: form.optional("owner") ?? null,
      notes: form.optional("notes") ?? null,
      tags: form.lines("tags"),
    }),
    force: form.ticked("force"),
    watching: watchingIn(form),
  });
  return goTo(c, linkPath(link), {
    text: `The settings are saved. ${link.warning ?? ""}`.trim(),
    tone: link.warning ? "warn" : undefined,
  });
}

export const linkSettingsRoutes = new Hono<ConsoleEnv>()
  .get("/resources/:id/settings", settings)
  .post("/resources/:id/settings", submit(save, settings));
