// Offers a link's fix to the curator's other collections that hold its old address.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { mayCurate } from "../collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { afterBatch } from "../incidents/batches.tsx";
import type { LinkInCollection } from "../slots.ts";
import { Button, Form } from "../ui/form.tsx";
import { Card } from "../ui/page.tsx";
import { linkPath } from "./frame.tsx";

/** `back` is the screen to go to afterwards. */
export async function offerElsewhere(c: Ctx, { link, collection }: LinkInCollection, back: string): Promise<Child> {
  if (!mayCurate(collection) || !(link.mergedInto ?? link.formerUrls[0])) return null;
  const { items } = await c.var.call("listElsewhere", { id: link.id });
  const action = linkPath(link, "/elsewhere");
  return (
    items.length > 0 && (
      <Card title="Your other collections have the old address too">
        <Form action={action} fields={{ back }} class="stack">
          {items.map(({ id, collection: name }) => (
            <label class="tick">
              <input type="checkbox" name="ids" value={id} checked /> <bdi>{name}</bdi>
            </label>
          ))}
          <div class="row">
            <Button look="primary">Mend it there too</Button>
            {c.var.refused?.action === action && (
              <Button name="force" value="on">
                Force
              </Button>
            )}
          </div>
        </Form>
      </Card>
    )
  );
}

async function replaceElsewhere(c: Ctx, form: Posted): Promise<Response> {
  const id = idOf(c);
  const job = await c.var.call("replaceElsewhere", { id, ids: form.picked(), force: form.ticked("force") });
  return afterBatch(c, job, form.optional("back") ?? linkPath({ id }));
}

/** `again` draws the link's overview, which has the offer too. */
export const elsewhereRoutes = (again: (c: Ctx) => Promise<Response>): Hono<ConsoleEnv> =>
  new Hono<ConsoleEnv>().post("/resources/:id/elsewhere", submit(replaceElsewhere, again));
