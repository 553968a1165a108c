// The cards that start discovery, and set its budget.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { collectionPath } from "../../../console/collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import type { Panel } from "../../../console/slots.ts";
import { Button, Checkbox, Field, Form } from "../../../console/ui/form.tsx";
import { JobProgress } from "../../../console/ui/job.tsx";
import { Callout, Card, Facts } from "../../../console/ui/page.tsx";
import { Ago, Due } from "../../../console/ui/time.tsx";
import { counted } from "../../../stats/figures.ts";
import { suggestionsPath, suggestionsScreen } from "../../suggestions/screens/index.ts";
import { MOST_PER_DAY } from "../budget.ts";
import type { DiscoveryResult, DiscoveryView } from "../operations/index.ts";

type Props = Readonly<{ collection: CollectionView; discovery: DiscoveryView; hasTopic: boolean }>;

function LastRun({ discovery: { job, dailyJob, fetchedToday, perDay } }: Pick<Props, "discovery">): Child {
  const last = (job?.endedAt ?? "") >= (dailyJob?.endedAt ?? "") ? job : dailyJob;
  const result = last?.result as DiscoveryResult | undefined;
  return (
    <>
      {dailyJob?.error && <Callout tone="bad">{dailyJob.error}</Callout>}
      <Facts
        facts={{
          "Last run": last?.endedAt && <Ago at={last.endedAt} />,
          Found:
            result &&
            `${result.suggested} on the topic, of ${counted(result.fetched, "link")} fetched${result.more ? "; more wait" : ""}`,
          "Fetched today": `${fetchedToday} of ${perDay}`,
          "Next run": dailyJob?.nextRunAt && <Due at={dailyJob.nextRunAt} />,
        }}
      />
    </>
  );
}

function Discovery({ collection, discovery, hasTopic }: Props): Child {
  const about = "New links on this collection's pages are fetched, and those on its topic are suggested here.";
  if (!hasTopic) {
    return (
      <Card title="Discovery" hint={about}>
        <p>
          It needs <a href={collectionPath(collection, "/topic")}>the collection's topic</a>, which has not been learnt
          yet.
        </p>
      </Card>
    );
  }
  return (
    <>
      <Card title="Discovery" hint={about}>
        <LastRun discovery={discovery} />
        <Form action={collectionPath(collection, "/suggestions/discover")}>
          <Checkbox name="allLinks" label="Also follow the links that the pages have had all along" />
          <div>
            <Button>Discover now</Button>
          </div>
        </Form>
      </Card>
      <Card title="Budget">
        <Form
          action={collectionPath(collection, "/suggestions/budget")}
          saved={{ perDay: discovery.perDay, daily: discovery.daily }}
        >
          <Field
            name="perDay"
            label="The most links to fetch in a day"
            type="number"
            value={discovery.perDay}
            min={1}
            max={MOST_PER_DAY}
            required
          />
          <Checkbox name="daily" label="Discover every day" checked={discovery.daily} />
          <div>
            <Button>Save</Button>
          </div>
        </Form>
      </Card>
    </>
  );
}

export const discoveryCards: Panel<CollectionView> = async (c, collection) => {
  const { id } = collection;
  const [discovery, { topic }] = await Promise.all([
    c.var.call("getDiscovery", { id }),
    c.var.call("getTopic", { id }),
  ]);
  return <Discovery collection={collection} discovery={discovery} hasTopic={topic !== undefined} />;
};

export const discoveryProgress: Panel<CollectionView> = async (c, { id }) => {
  const { job } = await c.var.call("getDiscovery", { id });
  return job && <JobProgress job={job} label="Discovering" />;
};

async function discover(c: Ctx, form: Posted): Promise<Response> {
  await c.var.call("startDiscovery", { id: idOf(c), allLinks: form.ticked("allLinks") });
  return c.redirect(suggestionsPath(c), 303);
}

async function saveBudget(c: Ctx, posted: Posted): Promise<Response> {
  const { perDay, daily } = await c.var.call("getDiscovery", { id: idOf(c) });
  const form = posted.over({ perDay, daily });
  await c.var.call("updateDiscovery", { id: idOf(c), perDay: form.number("perDay"), daily: form.ticked("daily") });
  return goTo(c, suggestionsPath(c), "Saved.");
}

export const discoveryRoutes = new Hono<ConsoleEnv>()
  .post("/collections/:id/suggestions/discover", submit(discover, suggestionsScreen))
  .post("/collections/:id/suggestions/budget", submit(saveBudget, suggestionsScreen));
