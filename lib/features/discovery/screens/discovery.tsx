// The cards that start discovery, and set its budget.
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import { collectionPath } from "../../../console/collections/frame.tsx";
import { Button, Checkbox, Field, Form } from "../../../console/ui/form.tsx";
import { Callout, Card, Facts } from "../../../console/ui/page.tsx";
import { Ago, Due } from "../../../console/ui/time.tsx";
import { counted } from "../../../stats/figures.ts";
import { MOST_PER_DAY } from "../budget.ts";
import type { DiscoveryResult, DiscoveryView } from "../operations/discovery.ts";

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

export function Discovery({ collection, discovery, hasTopic }: Props): Child {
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
