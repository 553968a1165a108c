// The queue of suggested links, and the decisions on them.

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import {
  collectionOf,
  collectionPath,
  mayCurate,
  requireCurator,
  showCollection,
} from "../../../console/collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { Slot } from "../../../console/slots.ts";
import { nameOf, Outside, shortAddress } from "../../../console/ui/address.tsx";
import { Confirm } from "../../../console/ui/confirm.tsx";
import { Relevance } from "../../../console/ui/figures.tsx";
import { Button, Form } from "../../../console/ui/form.tsx";
import { Card, Columns, Empty, Pager, Tabs } from "../../../console/ui/page.tsx";
import { BulkBar, type Column, Table } from "../../../console/ui/table.tsx";
import { Ago, dayOf } from "../../../console/ui/time.tsx";
import { counted } from "../../../stats/figures.ts";
import type { SuggestionView } from "../operations/index.ts";
import { SUGGESTION_STATES, type SuggestionState } from "../record.ts";

const PER_PAGE = 50;
/** A notice travels in a cookie. A longer decision is undone from its own list. */
const MOST_UNDO_CHARS = 1500;

const STATES = {
  waiting: { label: "Waiting", none: "No suggestion is waiting", actions: ["accept", "reject"] },
  accepted: { label: "Accepted", none: "None has been accepted", actions: ["undo"] },
  rejected: { label: "Rejected", none: "None has been rejected", actions: ["undo"] },
} as const;

const ACTIONS = {
  accept: { label: "Accept selected", did: "accepted", look: "primary" },
  reject: { label: "Reject selected", did: "rejected", look: undefined },
  undo: { label: "Put back in the queue", did: "put back", look: undefined },
} as const;

const stateAsked = (c: Ctx): SuggestionState =>
  SUGGESTION_STATES.find((state) => state === asked(c, "state")) ?? "waiting";

export const suggestionsPath = (c: Ctx, rest = "", state = stateAsked(c)): string =>
  withQuery(collectionPath({ id: idOf(c) }, `/suggestions${rest}`), { state: state === "waiting" ? undefined : state });

function FoundOn({ mentions: [first, ...more] }: Pick<SuggestionView, "mentions">): Child {
  if (!first) return null;
  const { source, url, title, date } = first;
  return (
    <span class="hint">
      From {source}
      {url && (
        <>
          : <Outside url={url}>{nameOf({ url, title })}</Outside>
        </>
      )}
      {!url && title && `: ${title}`}
      {date && `, ${dayOf(date)}`}
      {more.length > 0 && `, and ${counted(more.length, "other place")}`}
    </span>
  );
}

function Suggested({ suggestion }: { suggestion: SuggestionView }): Child {
  const { url, title, excerpt, mentions } = suggestion;
  return (
    <div class="named">
      <Outside url={url}>{nameOf(suggestion)}</Outside>
      {title && <span class="address hint">{shortAddress(url)}</span>}
      {excerpt && <span dir="auto">{excerpt}</span>}
      <FoundOn mentions={mentions} />
    </div>
  );
}

const COLUMNS: readonly Column<SuggestionView>[] = [
  { head: "Page", kind: "main", cell: (suggestion) => <Suggested suggestion={suggestion} /> },
  { head: "Score", kind: "number", cell: ({ score }) => <Relevance score={score} /> },
];

const DECIDED: Column<SuggestionView> = {
  head: "Decided",
  cell: ({ decidedAt, decidedBy }) =>
    decidedAt && (
      <>
        <Ago at={decidedAt} /> by {decidedBy}
      </>
    ),
};

function Queue({ c, collection, items }: { c: Ctx; collection: CollectionView; items: SuggestionView[] }): Child {
  const state = stateAsked(c);
  const { label, none, actions } = STATES[state];
  if (items.length === 0) return <Empty title={none}>Nothing joins the collection until a curator accepts it.</Empty>;
  const curates = mayCurate(collection);
  const pick = curates ? (row: SuggestionView) => ({ value: row.url, label: nameOf(row) }) : undefined;
  const hints = {
    waiting: "The best first.",
    accepted: "Putting one back removes its link, with its history, from the collection.",
    rejected: "These are not suggested again.",
  };
  return (
    <Form action={suggestionsPath(c, "/actions")} class="stack">
      <Card title={label} hint={hints[state]}>
        <Table
          caption={`${label} suggestions`}
          rows={items}
          columns={state === "waiting" ? COLUMNS : [...COLUMNS, DECIDED]}
          pick={pick}
        />
      </Card>
      {curates && (
        <BulkBar>
          {actions.map((action) => (
            <Button name="action" value={action} look={ACTIONS[action].look}>
              {ACTIONS[action].label}
            </Button>
          ))}
        </BulkBar>
      )}
    </Form>
  );
}

/** The progress of jobs that add to the queue. */
export const SUGGESTION_NOTICES = new Slot<CollectionView>();
/** Cards from which a curator can get more suggestions. */
export const SUGGESTION_SOURCES = new Slot<CollectionView>();

export async function suggestionsScreen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const [id, state] = [collection.id, stateAsked(c)];
  // Jobs are read first, so that one which shows as done has its results in the list.
  const [notices, aside] = await Promise.all([
    SUGGESTION_NOTICES.draw(c, collection),
    mayCurate(collection) && SUGGESTION_SOURCES.draw(c, collection),
  ]);
  const { items, cursor } = await c.var.call("listSuggestions", {
    id,
    state,
    limit: PER_PAGE,
    cursor: asked(c, "cursor"),
  });
  const tabs = SUGGESTION_STATES.map((each) => ({
    label: STATES[each].label,
    href: suggestionsPath(c, "", each),
    current: each === state,
  }));
  const main = (
    <>
      <Tabs label="Suggestions by state" tabs={tabs} />
      <Queue c={c} collection={collection} items={items} />
      <Pager cursor={cursor} />
    </>
  );
  return showCollection(
    c,
    collection,
    "Suggestions",
    <>
      {notices}
      {aside ? <Columns aside={aside}>{main}</Columns> : main}
    </>,
  );
}

async function askToPutBack(c: Ctx, urls: readonly string[]): Promise<Response> {
  const collection = await collectionOf(c);
  requireCurator(collection);
  const what = counted(urls.length, "suggestion");
  return showCollection(
    c,
    collection,
    "Suggestions",
    <Confirm
      question={`Put ${what} back in the queue?`}
      action={suggestionsPath(c, "/actions")}
      fields={{ action: "undo", ids: urls.join(" ") }}
      button={`Put back ${what}`}
      back={suggestionsPath(c)}
    >
      The links that accepting them added are removed, with their visits, snapshots and incidents.
    </Confirm>,
  );
}

async function decide(c: Ctx, form: Posted): Promise<Response> {
  const [action, urls] = [form.choice<keyof typeof ACTIONS>("action"), form.picked()];
  // The Undo of a notice names the state that it takes back. Otherwise that is the state of the list that was shown.
  const shown = action === "undo" ? asked<SuggestionState>(c, "state") : "waiting";
  const from = form.choice<SuggestionState | "">("from") || shown;
  if (stateAsked(c) === "accepted" && !form.ticked("sure")) return askToPutBack(c, urls);
  const { items, refused } = await c.var.call("decideSuggestions", { id: idOf(c), action, urls, from });
  const ids = items.map(({ url }) => url).join(" ");
  const undoable = action !== "undo" && ids.length <= MOST_UNDO_CHARS;
  const left = refused[0] ? ` ${counted(refused.length, "other")} stayed unchanged. ${refused[0].reason}` : "";
  return goTo(c, suggestionsPath(c), {
    text: `You ${ACTIONS[action].did} ${counted(items.length, "suggestion")}.${left}`,
    tone: left ? "warn" : undefined,
    undo: undoable
      ? { action: suggestionsPath(c, "/actions"), fields: { action: "undo", ids, from: ACTIONS[action].did } }
      : undefined,
  });
}

export const suggestionRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/suggestions", suggestionsScreen)
  .post("/collections/:id/suggestions/actions", submit(decide, suggestionsScreen));
