// The inbox: open incidents, worst first, with those that share a host and a problem together.

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import { MOST_ITEMS } from "../../app/paging.ts";
import type { InputOf, OutputOf } from "../../app/registry.ts";
import { PROBLEMS } from "../../judge/problems.ts";
import type { Problem } from "../../judge/terms.ts";
import { groupBy, mapLimited } from "../../ports/many.ts";
import { counted, grouped } from "../../stats/figures.ts";
import { mayCurate } from "../collections/frame.tsx";
import { showWelcome } from "../collections/list.tsx";
import { LeftOut } from "../collections/rebuilding.tsx";
import { asked, type ConsoleEnv, type Ctx } from "../env.ts";
import { show } from "../frame/screen.tsx";
import { type Posted, submit } from "../frame/submit.ts";
import { withQuery } from "../frame/viewing.ts";
import { startOfDay } from "../frame/zone.ts";
import { INBOX_NOTES } from "../slots.ts";
import { Named, nameOf } from "../ui/address.tsx";
import { Button, Checkbox, Field, Form, Select } from "../ui/form.tsx";
import { KeysHelp } from "../ui/keys.tsx";
import { Callout, Live, PageHeader, Pager, Tabs } from "../ui/page.tsx";
import { BulkBar, Pick, PickAll, PickGroup } from "../ui/table.tsx";
import { ProblemBadge, wordsFor } from "../ui/terms.tsx";
import { Ago, Moment } from "../ui/time.tsx";
import { afterBatch } from "./batches.tsx";
import { DecisionButtons, SnoozeField } from "./decisions.tsx";
import { filtered, filtersOf, inboxPath, searchOf } from "./filters.ts";
import { MovesCallout, Unconfirmed, waitingIn } from "./first-check.tsx";
import { Nothing } from "./nothing.tsx";

/** `notes` are what features say under its row. */
type Listed = OutputOf<"listIncidents">["items"][number] & Readonly<{ notes: Child }>;
type Collections = readonly CollectionView[];

const PER_PAGE = 75;
/** At most this many incidents with the same host and problem are shown, unless the inbox is filtered to that host. */
const MOST_ALIKE = 5;

const MOST_COLLECTIONS_WITH_MOVES = 3;

const STATES = { new: "To decide", confirmed: "Real problems", snoozed: "Snoozed" } as const;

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
      <Named href={filtered(c, `/incidents/${incident.id}`)} title={incident.title} url={incident.url}>
        {incident.notes}
        {incident.state === "snoozed" && incident.decision?.until && (
          <span class="hint">
            Snoozed until <Moment at={incident.decision.until} />
          </span>
        )}
      </Named>
      <Unconfirmed incident={incident} />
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

/** What is under way or waits outside the list, in the collections that it shows. */
function Meanwhile({ collections }: { collections: Collections }): Child {
  const waiting = waitingIn(collections);
  return (
    <>
      {waiting > 0 && (
        <Live id="first-check" active>
          <Callout>The first check is under way, with {counted(waiting, "link")} still to visit.</Callout>
        </Live>
      )}
      {collections
        .toSorted((a, b) => b.moves - a.moves)
        .slice(0, MOST_COLLECTIONS_WITH_MOVES)
        .map((collection) => (
          <MovesCallout collection={collection} isNamed={collections.length > 1} />
        ))}
    </>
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
  const tabs = Object.entries(STATES).map(([state, label]) => ({
    label,
    href: withQuery(inboxPath(c), { state: state === "new" ? undefined : state }),
    current: state === search.state,
    count: totals[state as keyof typeof STATES],
  }));
  const listed = await mapLimited(items, 25, async (incident) => ({
    ...incident,
    notes: incident.state === "unconfirmed" && (await INBOX_NOTES.draw(c, incident)),
  }));
  const shown = collections.filter(({ id, name }) => [id, name, undefined].includes(search.collection));
  const groups = [...groupBy(listed, ({ problem, host }) => `${problem} ${host}`).values()];
  const curates = collections.some(mayCurate);
  return show(
    c,
    { title: "Inbox", section: "inbox" },
    <>
      <PageHeader title="Inbox" />
      <LeftOut collections={rebuilding} />
      <Meanwhile collections={shown} />
      <Tabs label="Incidents" tabs={tabs} />
      <Filters c={c} collections={collections} />
      {items.length === 0 ? (
        !rebuilding && <Nothing c={c} collections={shown} />
      ) : (
        <>
          <Form action={filtered(c, "/incidents/decisions")} fields={{ seenAt: listedAt }} class="stack">
            <div class="card inbox" data-picks>
              <div class="entry hint heading">
                {curates && <PickAll label="Select all on this page" />}
                <span class="named">{counted(totals[search.state], "incident")}, worst first</span>
                <span class="aside">First seen</span>
              </div>
              <ul>
                {groups.map((incidents) => (
                  <Group c={c} incidents={incidents} collections={collections} />
                ))}
              </ul>
            </div>
            {curates && (
              <BulkBar matching={cursor || asked(c, "cursor") ? totals[search.state] : undefined}>
                <DecisionButtons />
                <details data-asks open={Boolean(c.var.refused?.typed.get("until"))}>
                  <summary class="button">Snooze until…</summary>
                  <div class="filters">
                    <SnoozeField />
                    <Button name="action" value="snooze-until" look="primary">
                      Put them off
                    </Button>
                  </div>
                </details>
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
    ...(form.text("action") === "snooze-until"
      ? { action: "snooze", until: startOfDay(form.text("until")) }
      : { action: form.choice<InputOf<"startIncidentBatch">["action"]>("action") }),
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
