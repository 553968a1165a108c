// The inbox: open incidents, worst first, with those that share a host and a problem together.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import { MOST_ITEMS } from "../../app/paging.ts";
import type { InputOf, OutputOf } from "../../app/registry.ts";
import { PROBLEMS } from "../../judge/problems.ts";
import type { Problem } from "../../judge/terms.ts";
import { groupBy } from "../../ports/many.ts";
import { counted, grouped } from "../../stats/figures.ts";
import { collectionPath, mayCurate } from "../collections/frame.tsx";
import { showWelcome } from "../collections/list.tsx";
import { LeftOut } from "../collections/rebuilding.tsx";
import { asked, type ConsoleEnv, type Ctx } from "../env.ts";
import { show } from "../frame/screen.tsx";
import { type Posted, submit } from "../frame/submit.ts";
import { withQuery } from "../frame/viewing.ts";
import { Named, nameOf } from "../ui/address.tsx";
import { Button, Checkbox, Field, Form, Select } from "../ui/form.tsx";
import { KeysHelp } from "../ui/keys.tsx";
import { Empty, PageHeader, Pager, Tabs } from "../ui/page.tsx";
import { BulkBar, Pick, PickAll, PickGroup } from "../ui/table.tsx";
import { ProblemBadge, wordsFor } from "../ui/terms.tsx";
import { Ago } from "../ui/time.tsx";
import { afterBatch } from "./batches.tsx";
import { DecisionButtons } from "./decisions.tsx";
import { filtered, filtersOf, inboxPath, searchOf } from "./filters.ts";

type Listed = OutputOf<"listIncidents">["items"][number];
type Collections = readonly CollectionView[];

const PER_PAGE = 75;
/** At most this many incidents with the same host and problem are shown, unless the inbox is filtered to that host. */
const MOST_ALIKE = 5;

const STATES = {
  new: { label: "To decide", none: "Nothing needs you" },
  confirmed: { label: "Real problems", none: "No real problem is waiting to be mended" },
  snoozed: { label: "Snoozed", none: "Nothing is snoozed" },
} as const;

function Filters({ c, collections }: { c: Ctx; collections: Collections }): Child {
  const { state, collection, problem, q, host, mine } = filtersOf(c);
  return (
    <Form action="/incidents" method="get" class="filters" fields={{ state }}>
      <Field name="q" label="Search" type="search" value={q} maxlength={200} />
      {collections.length > 1 && (
        <Select
          name="collection"
          label="Collection"
          value={collection}
          options={[["", "All"], ...collections.map(({ id, name }) => [id, name] as const)]}
        />
      )}
      <Select
        name="problem"
        label="Problem"
        value={problem}
        options={[["", "Any"], ...PROBLEMS.map((one) => [one, wordsFor(one)] as const)]}
      />
      {host && <Field name="host" label="Host" value={host} />}
      {c.var.actor.email && <Checkbox name="mine" label="My links" checked={mine !== undefined} />}
      <Button>Filter</Button>
    </Form>
  );
}

type RowProps = Readonly<{ c: Ctx; incident: Listed; collections: Collections }>;

function Row({ c, incident, collections }: RowProps): Child {
  const collection = collections.find(({ id }) => id === incident.collectionId);
  return (
    <li class="entry">
      {collection && mayCurate(collection) && <Pick value={incident.id} label={nameOf(incident)} />}
      <Named href={filtered(c, `/incidents/${incident.id}`)} title={incident.title} url={incident.url} />
      {incident.alike === 1 && <ProblemBadge problem={incident.problem} />}
      <span class="hint aside">
        {collections.length > 1 && <span>{collection?.name}</span>}
        <Ago at={incident.since} />
      </span>
    </li>
  );
}

function Group({ c, incidents, collections }: { c: Ctx; incidents: Listed[]; collections: Collections }): Child {
  const rows = incidents.map((incident) => <Row c={c} incident={incident} collections={collections} />);
  const [first] = incidents;
  if (!first || first.alike === 1) return rows;
  const { host, problem, alike } = first;
  const [label, more] = [`Select all ${grouped(alike)} on ${host}`, alike - incidents.length];
  return (
    <li class="group" data-picks>
      <div class="entry">
        {collections.some(mayCurate) &&
          (more > 0 ? <PickGroup value={`${problem} ${host}`} label={label} more={more} /> : <PickAll label={label} />)}
        <h2 class="named">
          {counted(alike, "link")} on {host}
        </h2>
        <ProblemBadge problem={problem} />
        <span class="hint aside">
          {more > 0 && !asked(c, "host") && (
            <a href={withQuery(inboxPath(c), { host, problem })}>Show all {grouped(alike)}</a>
          )}
        </span>
      </div>
      <ul>{rows}</ul>
    </li>
  );
}

function Nothing({ c, collections }: { c: Ctx; collections: Collections }): Child {
  const { state, ...narrowing } = filtersOf(c);
  if (Object.values(narrowing).some(Boolean)) {
    const all = (
      <a class="button" href={withQuery("/incidents", { state })}>
        Clear the filters
      </a>
    );
    return <Empty title="No incident matches" action={all} />;
  }
  const sum = (count: (collection: CollectionView) => number): number =>
    collections.reduce((total, collection) => total + count(collection), 0);
  const [healthy, links] = [sum(({ totals }) => totals.healthy), sum(({ links }) => links)];
  const [only] = collections.length === 1 ? collections : [];
  const onward = (
    <a class="button" href={only ? collectionPath(only) : "/collections"}>
      {only ? "See the collection" : "See the collections"}
    </a>
  );
  return (
    <Empty title={STATES[searchOf(c).state ?? "new"].none} action={onward}>
      Healthy links: {grouped(healthy)} of {grouped(links)}. A problem comes here once a later visit has confirmed it.
    </Empty>
  );
}

async function inbox(c: Ctx): Promise<Response> {
  const { call } = c.var;
  const search = searchOf(c);
  const mostAlike = search.host ? undefined : MOST_ALIKE;
  const [{ items: collections }, { items, cursor, totals, listedAt, rebuilding }] = await Promise.all([
    call("listCollections", { limit: MOST_ITEMS }),
    call("listIncidents", { ...search, mostAlike, limit: PER_PAGE, cursor: asked(c, "cursor") }),
  ]);
  if (collections.length === 0) return showWelcome(c);
  const tabs = Object.entries(STATES).map(([state, { label }]) => ({
    label,
    href: withQuery(inboxPath(c), { state: state === "new" ? undefined : state }),
    current: state === search.state,
    count: totals[state as keyof typeof STATES],
  }));
  const groups = [...groupBy(items, ({ problem, host }) => `${problem} ${host}`).values()];
  const curates = collections.some(mayCurate);
  return show(
    c,
    { title: "Inbox", section: "inbox" },
    <>
      <PageHeader title="Inbox" />
      <LeftOut collections={rebuilding} />
      <Tabs label="Incidents" tabs={tabs} />
      <Filters c={c} collections={collections} />
      {items.length === 0 ? (
        !rebuilding && <Nothing c={c} collections={collections} />
      ) : (
        <>
          <Form action={filtered(c, "/incidents/decisions")} fields={{ seenAt: listedAt }} class="stack">
            <div class="card inbox" data-picks>
              <div class="entry hint heading">
                {curates && <PickAll label="Select all on this page" />}
                <span class="named">{counted(totals[search.state ?? "new"], "incident")}, worst first</span>
                <span class="aside">First seen</span>
              </div>
              <ul>
                {groups.map((incidents) => (
                  <Group c={c} incidents={incidents} collections={collections} />
                ))}
              </ul>
            </div>
            {curates && (
              <BulkBar matching={cursor || asked(c, "cursor") ? totals[search.state ?? "new"] : undefined}>
                <DecisionButtons />
              </BulkBar>
            )}
          </Form>
          <Pager cursor={cursor} />
          <KeysHelp keys={{ J: "down", K: "up", Enter: "open", X: "select", "/": "search" }} />
        </>
      )}
    </>,
  );
}

async function decideMany(c: Ctx, form: Posted): Promise<Response> {
  const groups = form.all("groups").map((group) => {
    const [problem, host = ""] = group.split(" ");
    return { problem: problem as Problem, host };
  });
  const all = form.ticked("all");
  const job = await c.var.call("startIncidentBatch", {
    ...searchOf(c),
    action: form.choice<InputOf<"startIncidentBatch">["action"]>("action"),
    seenAt: form.optional("seenAt"),
    ids: (all || groups.length > 0) && !form.ticked("ids") ? [] : form.picked(),
    groups,
    all,
  });
  return afterBatch(c, job, inboxPath(c));
}

export const inboxRoutes = new Hono<ConsoleEnv>()
  .get("/", inbox)
  .get("/incidents", inbox)
  .post("/incidents/decisions", submit(decideMany, inbox));
