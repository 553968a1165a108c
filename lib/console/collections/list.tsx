// The list of collections, and the first screen of a new installation.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { type Actor, atLeast } from "../../app/access.ts";
import { grouped } from "../../stats/figures.ts";
import { asked, type ConsoleEnv, type Ctx } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { show } from "../frame/screen.tsx";
import { type Posted, submit } from "../frame/submit.ts";
import { Button, Checkbox, Field, Form } from "../ui/form.tsx";
import { Badge, Card, Empty, PageHeader, Pager } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { collectionPath, sourcesPath } from "./frame.tsx";
import { HealthBar } from "./health.tsx";
import { rebuildingWords } from "./rebuilding.tsx";

function NewCollection({ actor }: { actor: Actor }): Child {
  return (
    <Form action="/collections">
      <Field name="name" label="Name" required maxlength={100} hint="Such as “Subject guides” or “Thesis citations”." />
      {actor.email && <Checkbox name="alerts" label={`Mail its alerts to ${actor.email}`} checked />}
      <Button look="primary">Make the collection</Button>
    </Form>
  );
}

const STEPS = {
  "Name a collection": "A set of links that you look after.",
  "Bring in its links": "From your site's address, a spreadsheet, a catalogue export, a feed or a pasted list.",
  "Leave it to watch": "It learns how each page normally changes, and tells you only when one breaks its habit.",
};

/** For someone who can see no collection. */
export function showWelcome(c: Ctx): Response {
  const { actor } = c.var;
  const options = { title: "Welcome", section: "collections" } as const;
  if (!atLeast(actor.role, "curator")) {
    const nothing = (
      <Empty title="There is no collection for you yet" level={1}>
        Ask an admin to make you a member of one.
      </Empty>
    );
    return show(c, options, nothing);
  }
  return show(
    c,
    options,
    <div class="halves welcome">
      <div class="stack loose">
        <h1>Keep your links true</h1>
        <ol class="steps">
          {Object.entries(STEPS).map(([step, detail]) => (
            <li>
              <strong>{step}</strong>
              <p>{detail}</p>
            </li>
          ))}
        </ol>
      </div>
      <Card title="Your first collection">
        <NewCollection actor={actor} />
      </Card>
    </div>,
  );
}

async function list(c: Ctx): Promise<Response> {
  const { actor, call } = c.var;
  const { items, cursor } = await call("listCollections", { cursor: asked(c, "cursor") });
  if (items.length === 0) return showWelcome(c);
  return show(
    c,
    { title: "Collections", section: "collections" },
    <>
      <PageHeader title="Collections" />
      <Card>
        <Table
          caption="Collections"
          rows={items}
          columns={[
            {
              head: "Collection",
              kind: "main",
              cell: (collection) => (
                <div class="named">
                  <a href={collectionPath(collection)}>{collection.name}</a>
                  <span class="hint">{collection.description}</span>
                  {collection.paused && <Badge>Paused</Badge>}
                  {collection.rebuilding && <Badge tone="warn">{rebuildingWords(collection.rebuilding)}</Badge>}
                </div>
              ),
            },
            { head: "Health", cell: ({ totals }) => <HealthBar totals={totals} /> },
            { head: "Links", kind: "number", cell: ({ links }) => grouped(links) },
            { head: "Problems", kind: "number", cell: ({ totals }) => grouped(totals.problem) },
            { head: "Could not check", kind: "number", cell: ({ totals }) => grouped(totals.unchecked) },
          ]}
        />
        <Pager cursor={cursor} />
      </Card>
      {atLeast(actor.role, "curator") && (
        <Card title="A new collection">
          <NewCollection actor={actor} />
        </Card>
      )}
    </>,
  );
}

async function create(c: Ctx, form: Posted): Promise<Response> {
  const { actor, call } = c.var;
  const { id, name } = await call("createCollection", { name: form.text("name") });
  if (form.ticked("alerts") && actor.email) await call("createSubscription", { id, target: actor.email });
  return goTo(c, sourcesPath(c, { id }), `You made “${name}”. Now bring in its links.`);
}

export const collectionListRoutes = new Hono<ConsoleEnv>()
  .get("/collections", list)
  .post("/collections", submit(create, list));
