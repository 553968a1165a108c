// How a collection's pages move, and the schedule that follows from it.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { isUnderWay } from "../../../app/jobs/record.ts";
import type { OutputOf } from "../../../app/registry.ts";
import type { ScheduleView } from "../../../app/schedule.ts";
import { collectionOf, collectionPath, mayCurate, showCollection } from "../../../console/collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { linkPath } from "../../../console/link/frame.tsx";
import { Named } from "../../../console/ui/address.tsx";
import { figure } from "../../../console/ui/figures.tsx";
import { Button, Checkbox, Field, Form, PostButton } from "../../../console/ui/form.tsx";
import { JobProgress } from "../../../console/ui/job.tsx";
import { Card, Empty, Pager } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Ago } from "../../../console/ui/time.tsx";
import { counted } from "../../../stats/figures.ts";
import type { DynamicsView } from "../operations/index.ts";
import { describeSurvival, MEASURES } from "../wording.ts";
import { Histogram, SurvivalChart } from "./charts.tsx";

const PER_PAGE = 25;

function Charts({ dynamics }: { dynamics: DynamicsView }): Child {
  const { changeRate, stability, survival } = dynamics;
  return (
    <>
      <div class="halves">
        <Card title="Survival" hint={describeSurvival(survival)}>
          {survival.links > 0 && <SurvivalChart survival={survival} />}
        </Card>
        <Card title="Change rate" hint="The share of a page's revisits that found a change.">
          {changeRate ? (
            <Histogram of={changeRate} measure="change rate" />
          ) : (
            <p>No page has been visited twice yet.</p>
          )}
          {changeRate && (
            <p>
              Of {counted(changeRate.pages, "page")}, {changeRate.atZero} never changed and {changeRate.atOne} always
              did.
            </p>
          )}
        </Card>
      </div>
      <div class="halves">
        <Card
          title="Stability of relevance"
          hint="The share of a page's revisits at which it neither joined nor left the topic."
        >
          {stability ? (
            <Histogram of={stability} measure="stability" />
          ) : (
            <p>This needs a topic, and pages that have been visited twice.</p>
          )}
          {stability && (
            <p>
              Of {counted(stability.pages, "page")}, {stability.atOne} never joined or left the topic.
            </p>
          )}
        </Card>
        <Card title="For each revisit" hint="A link is known to be relevant once discovery has scored it.">
          <Table
            caption="Each measure's mean and median over the pages"
            rows={MEASURES}
            columns={[
              { head: "Measure", kind: "main", cell: ([, label]) => label },
              { head: "Mean", kind: "number", cell: ([field]) => figure(dynamics[field]?.mean) },
              { head: "Median", kind: "number", cell: ([field]) => dynamics[field]?.median.toFixed(2) },
            ]}
          />
        </Card>
      </div>
    </>
  );
}

function Pages({ pages: { items, cursor } }: { pages: OutputOf<"listDynamics"> }): Child {
  const numbers = [
    ["changeRate", "Change rate"],
    ["stability", "Stability"],
    ["newLinks", "New links"],
    ["newRelevantLinks", "Relevant"],
    ["goneLinks", "Vanished"],
  ] as const;
  return (
    <Card title="Page by page" hint="A blank could not be measured.">
      <Table
        caption="Each page's dynamics"
        rows={items}
        columns={[
          {
            head: "Link",
            kind: "main",
            cell: (page) => <Named href={linkPath(page)} title={page.title} url={page.url} />,
          },
          { head: "Revisits", kind: "number", cell: ({ revisits }) => revisits },
          ...numbers.map(([field, head]) => ({
            head,
            kind: "number" as const,
            cell: (page: (typeof items)[number]) => page[field]?.toFixed(2),
          })),
        ]}
      />
      <Pager cursor={cursor} />
    </Card>
  );
}

function Schedule({ collection, schedule }: { collection: CollectionView; schedule: ScheduleView }): Child {
  const { adaptive, everyHours, minHours, maxHours } = schedule;
  const now = adaptive
    ? `Each page is visited every ${minHours} to ${maxHours} hours: sooner the more it changes, and the more relevant links it brings.`
    : `Pages are visited every ${everyHours} hours, however seldom they change.`;
  return (
    <Card id="schedule" title="Visiting when it pays" hint={now}>
      {mayCurate(collection) && (
        <Form action={collectionPath(collection, "/dynamics/schedule")} saved={{ adaptive, minHours, maxHours }}>
          <Checkbox name="adaptive" label="Let each page's interval follow its change rate" checked={adaptive} />
          <Field
            name="minHours"
            label="Shortest interval, in hours"
            type="number"
            step="any"
            min={1}
            value={minHours}
          />
          <Field
            name="maxHours"
            label="Longest interval, in hours"
            hint="A quiet page that breaks may go unnoticed for this long."
            type="number"
            step="any"
            min={1}
            value={maxHours}
          />
          <div>
            <Button>Save</Button>
          </div>
        </Form>
      )}
    </Card>
  );
}

async function screen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const { id } = collection;
  // The job first, so that one which shows as done has its results in the list.
  const { dynamics, job } = await c.var.call("getDynamics", { id });
  const [pages, schedule] = await Promise.all([
    c.var.call("listDynamics", { id, limit: PER_PAGE, cursor: asked(c, "cursor") }),
    c.var.call("getSchedule", { id }),
  ]);
  const measure = mayCurate(collection) && !isUnderWay(job) && (
    <PostButton action={collectionPath(collection, "/dynamics")} look={dynamics ? undefined : "primary"}>
      {dynamics ? "Measure again" : "Measure now"}
    </PostButton>
  );
  return showCollection(
    c,
    collection,
    "Dynamics",
    <>
      {job && <JobProgress job={job} label="Measuring" />}
      {dynamics ? (
        <>
          <div class="row">
            <span class="hint">
              Measured <Ago at={dynamics.measuredAt} />, over {counted(dynamics.links, "link")}.
            </span>
            {measure}
          </div>
          <Charts dynamics={dynamics} />
        </>
      ) : (
        <Empty title="Not measured yet" action={measure}>
          How often these pages change, how their links come and go, and how long they last. It fetches nothing.
        </Empty>
      )}
      <Schedule collection={collection} schedule={schedule} />
      {dynamics && <Pages pages={pages} />}
    </>,
  );
}

const back = (c: Ctx): string => collectionPath({ id: idOf(c) }, "/dynamics");

async function measure(c: Ctx): Promise<Response> {
  await c.var.call("measureDynamics", { id: idOf(c) });
  return c.redirect(back(c), 303);
}

async function saveSchedule(c: Ctx, posted: Posted): Promise<Response> {
  const { adaptive: was, minHours, maxHours } = await c.var.call("getSchedule", { id: idOf(c) });
  const form = posted.over({ adaptive: was, minHours, maxHours });
  const bounds = { minHours: form.number("minHours"), maxHours: form.number("maxHours") };
  const { adaptive } = await c.var.call("setSchedule", { id: idOf(c), adaptive: form.ticked("adaptive"), ...bounds });
  return goTo(c, back(c), `The schedule is ${adaptive ? "adaptive" : "fixed"}.`);
}

export const dynamicsRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/dynamics", screen)
  .post("/collections/:id/dynamics", measure)
  .post("/collections/:id/dynamics/schedule", submit(saveSchedule, screen));
