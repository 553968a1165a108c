// A collection's links: searched a page at a time, and acted on in bulk.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import type { LinkStatusView } from "../../app/links.ts";
import type { InputOf } from "../../app/registry.ts";
import { counted } from "../../stats/figures.ts";
import { HEALTHS } from "../../store/health.ts";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { withQuery } from "../frame/viewing.ts";
import { afterBatch } from "../incidents/batches.tsx";
import { ownerAsked } from "../incidents/filters.ts";
import { linkPath } from "../link/frame.tsx";
import { Named, nameOf, Outside } from "../ui/address.tsx";
import { Confirm } from "../ui/confirm.tsx";
import { Button, Checkbox, Field, Form, Select } from "../ui/form.tsx";
import { Card, Empty, Pager } from "../ui/page.tsx";
import { BulkBar, type Column, Table } from "../ui/table.tsx";
import { HEALTH_WORDS, StatusBadge } from "../ui/terms.tsx";
import { Ago } from "../ui/time.tsx";
import { collectionOf, collectionPath, mayCurate, requireCurator, showCollection } from "./frame.tsx";

const PER_PAGE = 50;
const QUERY = ["q", "health", "host", "owner", "tag", "mine", "cursor"] as const;
/** These filters are set by links on other screens, and the form shows a field for one only while it is in use. */
const NARROWERS = { host: "Host", owner: "Owner", tag: "Tag" } as const;

/** A path of the collection that keeps the list's filters and page. */
const keeping = (c: Ctx, rest: string): string =>
  withQuery(collectionPath({ id: idOf(c) }, rest), Object.fromEntries(QUERY.map((name) => [name, asked(c, name)])));

export const linkSearchOf = (c: Ctx): Pick<InputOf<"listResources">, "q" | "health" | "host" | "owner" | "tag"> => ({
  q: asked(c, "q"),
  health: asked(c, "health"),
  host: asked(c, "host"),
  owner: ownerAsked(c),
  tag: asked(c, "tag"),
});

function Filters({ c, collection }: { c: Ctx; collection: CollectionView }): Child {
  return (
    <Form action={collectionPath(collection, "/links")} method="get" class="filters">
      <Field
        name="q"
        label="Search addresses, titles, owners and tags"
        type="search"
        value={asked(c, "q")}
        maxlength={200}
      />
      <Select
        name="health"
        label="Health"
        value={asked(c, "health")}
        options={[["", "Any"], ...HEALTHS.map((health) => [health, HEALTH_WORDS[health].label] as const)]}
      />
      {Object.entries(NARROWERS).map(
        ([name, label]) => asked(c, name) && <Field name={name} label={label} value={asked(c, name)} />,
      )}
      {c.var.actor.email && <Checkbox name="mine" label="My links" checked={asked(c, "mine") !== undefined} />}
      <Button>Search</Button>
    </Form>
  );
}

function ownersOf({ owner, citingOwners = [] }: LinkStatusView): string | undefined {
  const [first, ...others] = new Set([owner ?? [], citingOwners].flat());
  return others.length > 0 ? `${first} and ${others.length} more` : first;
}

const COLUMNS: readonly Column<LinkStatusView>[] = [
  { head: "Link", kind: "main", cell: (link) => <Named href={linkPath(link)} title={link.title} url={link.url} /> },
  { head: "Health", cell: (link) => <StatusBadge link={link} /> },
  { head: "Owner", cell: ownersOf },
  { head: "Last visit", cell: ({ lastVisitAt }) => lastVisitAt && <Ago at={lastVisitAt} /> },
  {
    head: "The page itself",
    kind: "actions",
    cell: (link) => (
      <Outside url={link.url}>
        Open<span class="unseen"> {nameOf(link)}</span>
      </Outside>
    ),
  },
];

export const VOUCH = "I looked, it is fine";

const ACTIONS = { check: "Check now", pause: "Pause", resume: "Resume", remove: "Remove…" } as const;

async function links(c: Ctx): Promise<Response> {
  const search = linkSearchOf(c);
  const [collection, { items, cursor, total, lastPageCursor }] = await Promise.all([
    collectionOf(c),
    c.var.call("listResources", { id: idOf(c), ...search, limit: PER_PAGE, cursor: asked(c, "cursor") }),
  ]);
  if (items.length === 0 && asked(c, "cursor") && !c.var.refused)
    return c.redirect(withQuery(keeping(c, "/links"), { cursor: lastPageCursor }));
  const curates = mayCurate(collection);
  const pick = curates ? (link: LinkStatusView) => ({ value: link.id, label: nameOf(link) }) : undefined;
  const exportThese = <a href={withQuery(collectionPath(collection, "/export"), search)}>Export these</a>;
  const list = (
    <Form action={keeping(c, "/links/actions")} class="stack">
      <Card title={counted(total, "link")} actions={exportThese}>
        <Table caption="Links" rows={items} columns={COLUMNS} pick={pick} />
      </Card>
      {curates && (
        <BulkBar matching={total > items.length ? total : undefined}>
          {items.some(({ health }) => health === "unchecked") && (
            <Button name="action" value="vouch">
              {VOUCH}
            </Button>
          )}
          {Object.entries(ACTIONS).map(([action, label]) => (
            <Button name="action" value={action} look={action === "remove" ? "danger" : undefined}>
              {label}
            </Button>
          ))}
        </BulkBar>
      )}
    </Form>
  );
  return showCollection(
    c,
    collection,
    "Links",
    <>
      <Filters c={c} collection={collection} />
      {total > 0 ? list : <Empty title={collection.links > 0 ? "No link matches" : "No links yet"} />}
      <Pager cursor={cursor} />
    </>,
  );
}

/** Removing cannot be undone, so it is the one action that asks first. */
async function askToRemove(c: Ctx, count: number, fields: Readonly<Record<string, string>>): Promise<Response> {
  const collection = await collectionOf(c);
  requireCurator(collection);
  const what = counted(count, "link");
  return showCollection(
    c,
    collection,
    "Links",
    <Confirm
      question={`Remove ${what}?`}
      action={keeping(c, "/links/actions")}
      fields={{ action: "remove", ...fields }}
      button={`Remove ${what}`}
      back={keeping(c, "/links")}
    >
      The visits, snapshots and incidents go too, and this cannot be undone. Pausing a link keeps its history.
    </Confirm>,
  );
}

async function act(c: Ctx, form: Posted): Promise<Response> {
  const action = form.choice<InputOf<"startResourceBatch">["action"]>("action");
  // The box for all that match holds how many there were.
  const total = form.number("all");
  const ids = total === undefined ? form.picked() : [];
  const search = { id: idOf(c), ...linkSearchOf(c) };
  if (action === "remove" && !form.ticked("sure")) {
    if (total === undefined) return askToRemove(c, ids.length, { ids: ids.join(" ") });
    // One link may recover and another fail before the answer comes, and then the count alone would not tell.
    const { digest = "" } = await c.var.call("listResources", { ...search, limit: 1, withDigest: true });
    return askToRemove(c, total, { all: String(total), digest });
  }
  const chosen = total === undefined ? { ids } : { ...search, all: true, total, digest: form.optional("digest") };
  return afterBatch(
    c,
    await c.var.call("startResourceBatch", { id: idOf(c), action, ...chosen }),
    form.optional("back") ?? keeping(c, "/links"),
  );
}

export const linkRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/links", links)
  .post("/collections/:id/links/actions", submit(act, links));
