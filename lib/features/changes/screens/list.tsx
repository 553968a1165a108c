// The Changes tab.

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { OutputOf } from "../../../app/registry.ts";
import { collectionOf, collectionPath, mayCurate, showCollection } from "../../../console/collections/frame.tsx";
import { jobOf } from "../../../console/collections/jobs.ts";
import { asked, type ConsoleEnv, type Ctx } from "../../../console/env.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import { localDay } from "../../../console/frame/zone.ts";
import { Button, Field, Form, PostButton, Select } from "../../../console/ui/form.tsx";
import { JobProgress } from "../../../console/ui/job.tsx";
import { Callout, Card, Columns, Empty, Live, Pager } from "../../../console/ui/page.tsx";
import { dayOf } from "../../../console/ui/time.tsx";
import { DAY_MS } from "../../../ports/clock.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { counted } from "../../../stats/figures.ts";
import { exportChangesJob } from "../operations/spreadsheet.ts";
import { type Filter, filterOf, listPath, withTimes } from "./filter.ts";
import { CHANGE_ACTIONS, Row } from "./row.tsx";

type Listing = OutputOf<"listChanges">;
type Props = Readonly<{ c: Ctx; collection: CollectionView }>;

const ROWS_PER_PAGE = 25;
const STATE_WORDS = { "": "All", unseen: "Not yet seen", important: "Important", seen: "Seen" };
const SPAN_DAYS = { Week: 7, Month: 30, Year: 365 };

function Filters({ collection, filter }: Readonly<{ collection: CollectionView; filter: Filter }>): Child {
  const { since, until, state, term, q, owner } = filter;
  const terms = collection.terms.map((each) => [each, each] as const);
  return (
    <Form
      action={collectionPath(collection, "/changes")}
      method="get"
      fields={{ owner }}
      class="filters changes-filters"
    >
      <Field name="q" type="search" label="Address, title, owner or tag" value={q} maxlength={200} />
      <Field name="since" type="date" label="From" value={since?.slice(0, 10)} />
      <Field name="until" type="date" label="To" value={until?.slice(0, 10)} />
      <Select name="state" label="Show" value={state} options={Object.entries(STATE_WORDS)} />
      {terms.length > 0 && <Select name="term" label="Term" value={term} options={[["", "All"], ...terms]} />}
      <Button>Filter</Button>
    </Form>
  );
}

function Spans({ c }: Pick<Props, "c">): Child {
  const nowMs = c.var.deps.home.clock.nowMs();
  const starts = Object.entries(SPAN_DAYS).map(([label, days]) => [
    label,
    days === 7 ? undefined : localDay(nowMs - days * DAY_MS),
  ]);
  return (
    <nav class="row hint" aria-label="Span">
      {[...starts, ["All time", "1990-01-01"]].map(([label, since]) => (
        <a
          href={withQuery(listPath(c), { since, until: undefined, cursor: undefined })}
          aria-current={asked(c, "since") === since && !asked(c, "until") ? "true" : undefined}
        >
          {label}
        </a>
      ))}
    </nav>
  );
}

function Terms({ c, collection }: Props): Child {
  const { terms } = collection;
  const hint =
    "A change that gains or loses one, in any inflection, goes to the top. New terms count for past changes too.";
  return (
    <Card title="Watched terms" hint={hint} id="terms">
      {mayCurate(collection) ? (
        <Form action={listPath(c, "/terms")} saved={{ terms: terms.join("\n") }}>
          <Field name="terms" label="One word or phrase to a line" rows={5} value={terms.join("\n")} />
          <Button>Save the terms</Button>
        </Form>
      ) : (
        <p>{terms.join(", ") || "There are none."}</p>
      )}
    </Card>
  );
}

function Spreadsheet({ c }: Pick<Props, "c">): Child {
  return (
    <Card title="Spreadsheet" hint="All the changes that match, with a row for each page.">
      <Form action={listPath(c, "/exports")} class="row">
        <Button name="format" value="xlsx" about="file">
          Excel
        </Button>
        <Button name="format" value="csv" about="file">
          CSV
        </Button>
      </Form>
    </Card>
  );
}

function headingOf({ total, since, until }: Listing, { group }: Filter): string {
  const span = until ? `from ${dayOf(since)} to ${dayOf(Date.parse(until) - 1)}` : `since ${dayOf(since)}`;
  return group ? `One edit, made ${counted(total, "time")} ${span}` : `${counted(total, "change")} ${span}`;
}

function Notices({
  listing: { isUpToDate, leftOut },
}: Readonly<{ listing: Pick<Listing, "isUpToDate" | "leftOut"> }>): Child {
  return (
    <>
      {!isUpToDate && (
        <Live id="comparing" active>
          <Callout>Pages are still being compared, so this list is not yet whole.</Callout>
        </Live>
      )}
      {leftOut > 0 && (
        <Callout tone="warn">
          This span is too long for {counted(leftOut, "change")}, the least notable. Choose a shorter one to see them.
        </Callout>
      )}
    </>
  );
}

async function listed({ c, collection }: Props, filter: Filter): Promise<Child> {
  const isInGroup = filter.group !== undefined;
  const input = { id: collection.id, ...withTimes(filter), limit: ROWS_PER_PAGE, cursor: asked(c, "cursor") };
  const listing = await c.var.call(isInGroup ? "listChanges" : "listChangeGroups", input);
  const { items, cursor } = listing;
  const extras = await Promise.all(items.map((change) => CHANGE_ACTIONS.draw(c, { change, collection })));
  const unseen = [...new Set(items.filter(({ seen }) => !seen).map(({ id }) => id))];
  const back = isInGroup && (
    <a href={withQuery(listPath(c), { group: undefined, cursor: undefined })}>Back to all changes</a>
  );
  return (
    <>
      <Notices listing={listing} />
      <Card title={headingOf(listing, filter)} hint={back || "The most notable first."} actions={<Spans c={c} />}>
        {items.length === 0 ? (
          <Empty title="Nothing to read here">
            A change is listed once a page has been visited twice and differs in more than clocks and counters.
          </Empty>
        ) : (
          <ol class="changes">
            {items.map((change, at) => (
              <Row {...{ c, collection, change, isInGroup }} anchor={`change-${at + 1}`} extras={extras[at]} />
            ))}
          </ol>
        )}
      </Card>
      {mayCurate(collection) && unseen.length > 1 && !isInGroup && (
        <div>
          <PostButton action={listPath(c, "/marks")} fields={{ ids: unseen.join(" "), seen: "true" }}>
            Mark these {unseen.length} as seen
          </PostButton>
        </div>
      )}
      <Pager cursor={cursor} />
    </>
  );
}

export async function changesScreen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const filter = filterOf(c);
  // A span that ends before it starts is mended in the form, so the form stays on the screen.
  const list = await listed({ c, collection }, filter).catch((error) => {
    if (!(error instanceof RefusalError) || error.kind !== "invalid") throw error;
    c.status(400);
    return <Callout tone="bad">That filter cannot be used. {error.message}</Callout>;
  });
  const aside = [<Terms c={c} collection={collection} />, <Spreadsheet c={c} />];
  return showCollection(
    c,
    collection,
    "Changes",
    <>
      <Filters collection={collection} filter={filter} />
      <div class="changes-page">
        <Columns aside={aside}>{list}</Columns>
      </div>
    </>,
  );
}

async function fileScreen(c: Ctx): Promise<Response> {
  const { collection, job } = await jobOf(c, exportChangesJob.kind);
  const { filename, rows, leftOut } = job.result ?? {};
  const ready = (
    <Card title="Your file is ready" hint={`${filename}, ${counted(Number(rows), "row")}`}>
      <Notices listing={{ isUpToDate: true, leftOut: Number(leftOut) }} />
      <div class="row">
        <a class="button primary" href={`${c.req.path}/file`}>
          Download
        </a>
        <a class="button" href={listPath(c)}>
          Back to the changes
        </a>
      </div>
    </Card>
  );
  return showCollection(
    c,
    collection,
    "Changes",
    job.state === "done" ? ready : <JobProgress job={job} label="Making the file" />,
  );
}

async function download(c: Ctx): Promise<Response> {
  const { job } = await jobOf(c, exportChangesJob.kind);
  return c.redirect((await c.var.call("getDownload", { id: job.id })).url);
}

export const listRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/changes", changesScreen)
  .get("/collections/:id/changes/exports/:job", fileScreen)
  .get("/collections/:id/changes/exports/:job/file", download);
