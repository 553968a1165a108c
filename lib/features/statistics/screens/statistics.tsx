// When a collection's content was made, and how well its replacements have restored it.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { isUnderWay } from "../../../app/jobs/record.ts";
import type { OutputOf } from "../../../app/registry.ts";
import { collectionPath, mayCurate } from "../../../console/collections/frame.tsx";
import type { Ctx } from "../../../console/env.ts";
import { type ConsoleEnv, idOf } from "../../../console/env.ts";
import { PostButton } from "../../../console/ui/form.tsx";
import { Working } from "../../../console/ui/job.tsx";
import { Card, Disclosure } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Ago } from "../../../console/ui/time.tsx";
import { counted, grouped, percent } from "../../../stats/figures.ts";
import { startingOnCard } from "../../archives/screens/index.ts";

type Statistics = Required<OutputOf<"getStatistics">>;

/** The last row of `byCreationTimes` stands for this many or more. */
const MOST_TIMES = 10;

const daysOf = (days: number): string => counted(Math.round(days), "day");

function Figures({ creation: { byCreationTimes, byFirstYear } }: Pick<Statistics, "creation">): Child {
  return (
    <Disclosure summary="Show the figures">
      <Table
        caption="Pages by the number of times at which they were written"
        rows={byCreationTimes}
        columns={[
          {
            head: "Written at",
            cell: ({ times }) => `${counted(times, "time")}${times === MOST_TIMES ? " or more" : ""}`,
          },
          { head: "Pages", kind: "number", cell: ({ pages }) => grouped(pages) },
          { head: "Usually over", kind: "number", cell: ({ medianSpanDays }) => daysOf(medianSpanDays) },
          { head: "Text from each time, oldest first", cell: ({ shares }) => shares.map(percent).join(", ") },
        ]}
      />
      <Table
        caption="Pages by the year of their oldest passage"
        rows={byFirstYear}
        columns={[
          { head: "Oldest passage first seen in", cell: ({ year }) => String(year) },
          { head: "Pages", kind: "number", cell: ({ pages }) => grouped(pages) },
        ]}
      />
    </Disclosure>
  );
}

function Creation({ creation }: Pick<Statistics, "creation">): Child {
  const { pages, madeOverTime, medianSpanDays } = creation;
  if (pages === 0) return <p class="hint">No page has two copies to compare yet. Learn from old copies first.</p>;
  return (
    <>
      <p class="sentence">
        Of {counted(pages, "page")} with a history, {percent(madeOverTime)} grew over time
        {madeOverTime > 0 && `, with usually ${daysOf(medianSpanDays)} between the oldest passage and the newest`}.
      </p>
      <Figures creation={creation} />
    </>
  );
}

function Restoration({ restoration }: Partial<Statistics>): Child {
  if (!restoration) return <p class="hint">This is measured once a link has been replaced and its new page visited.</p>;
  const { replaced, pages, error } = restoration;
  return (
    <>
      <p class="sentence">
        With {counted(replaced, "link")} replaced among {counted(pages, "page")}, the restoration error is{" "}
        {error.toFixed(3)}.
      </p>
      <p class="hint">
        At 0, each replacement stands to the other pages just as its original did. Compare it only with earlier figures
        of this collection.
      </p>
    </>
  );
}

export async function statisticsCard(c: Ctx, collection: CollectionView): Promise<Child> {
  const { creation, restoration, measuredAt, job } = await c.var.call("getStatistics", { id: collection.id });
  const hint = measuredAt ? (
    <>
      Measured <Ago at={measuredAt} />.
    </>
  ) : (
    "When its content was made, and how well its replacements match what was lost. This has not been measured yet."
  );
  const measure = mayCurate(collection) && !isUnderWay(job) && (
    <PostButton action={collectionPath(collection, "/statistics")}>
      {measuredAt ? "Measure again" : "Measure"}
    </PostButton>
  );
  return (
    <Card id="statistics" title="The collection over time" hint={hint} actions={measure}>
      <Working job={job} label="Dating each page" />
      {creation && (
        <>
          <h3>When its content was made</h3>
          <Creation creation={creation} />
          <h3>How well it has been restored</h3>
          <Restoration restoration={restoration} />
        </>
      )}
    </Card>
  );
}

export const statisticsRoutes = new Hono<ConsoleEnv>().post(
  "/collections/:id/statistics",
  startingOnCard("statistics", (c) => c.var.call("measureStatistics", { id: idOf(c) })),
);
