// A collection's topic: what it was learnt from, the members that are off it, and trying it on other pages.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { OutputOf } from "../../../app/registry.ts";
import {
  collectionOf,
  collectionPath,
  mayCurate,
  requireCurator,
  showCollection,
} from "../../../console/collections/frame.tsx";
import { jobOf, rowsOf } from "../../../console/collections/jobs.ts";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../../../console/env.ts";
import { goTo } from "../../../console/frame/notice.ts";
import { type Posted, submit } from "../../../console/frame/submit.ts";
import { linkPath } from "../../../console/link/frame.tsx";
import { Named, nameOf, Outside } from "../../../console/ui/address.tsx";
import { Confirm } from "../../../console/ui/confirm.tsx";
import { Relevance } from "../../../console/ui/figures.tsx";
import { Button, Field, Form, PostButton, Select } from "../../../console/ui/form.tsx";
import { JobProgress } from "../../../console/ui/job.tsx";
import { Callout, Card, Columns, Empty, Facts, Pager } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Ago } from "../../../console/ui/time.tsx";
import { counted } from "../../../stats/figures.ts";
import { MOST_SCORED, scorePagesJob } from "../operations/scoring.ts";
import type { TopicView } from "../operations/topic.ts";
import type { ScoreRow } from "../score.ts";

const PER_PAGE = 50;
const MOST_CHOICES = 200;

type Props = Readonly<{ collection: CollectionView; topic?: TopicView }>;

function Learnt({ topic: { trainedAt, against, pages, f1, terms } }: { topic: TopicView }): Child {
  const others = against
    ? `${counted(pages.others, "page")} of ${against.name ?? "another collection"}`
    : "Pages in general";
  return (
    <Card title="What it is about" hint="The words that speak most for the topic.">
      <p dir="auto">{terms.join(" · ")}</p>
      <Facts
        facts={{
          Learnt: <Ago at={trainedAt} />,
          From: counted(pages.members + pages.accepted, "page"),
          Against: others,
          "Refined by": pages.accepted + pages.rejected > 0 && `${pages.accepted} accepted, ${pages.rejected} rejected`,
          "Cross-validated F-measure": f1?.toFixed(2),
        }}
      />
    </Card>
  );
}

function Strays({ strays: { items, total, cursor } }: { strays: OutputOf<"listStrays"> }): Child {
  return (
    <Card
      title={total > 0 ? `${counted(total, "link")} may not belong` : "Every link belongs"}
      hint="A page is scored when the topic is learnt, and again whenever it changes."
    >
      <Table
        caption="Links that are off the topic"
        rows={items}
        columns={[
          {
            head: "Link",
            kind: "main",
            cell: (link) => <Named href={linkPath(link)} title={link.title} url={link.url} />,
          },
          { head: "Score", cell: ({ score }) => <Relevance score={score} /> },
          { head: "Flagged", cell: ({ since }) => <Ago at={since} /> },
        ]}
      />
      <Pager cursor={cursor} />
    </Card>
  );
}

function Training({ collection, topic, others }: Props & Readonly<{ others: readonly CollectionView[] }>): Child {
  return (
    <Card title={topic ? "Learn it again" : "Learn the topic"}>
      <Form action={collectionPath(collection, "/topic")}>
        <Select
          name="against"
          label="Tell it apart from"
          hint="A collection on neighbouring subjects draws a sharper line."
          value={topic?.against?.id}
          options={[["", "Pages in general"], ...others.map(({ id, name }) => [id, name] as const)]}
        />
        <div>
          <Button look={topic ? undefined : "primary"}>Learn the topic</Button>
        </div>
      </Form>
      {topic && (
        <div>
          <PostButton action={collectionPath(collection, "/topic/forget")} look="danger">
            Forget the topic…
          </PostButton>
        </div>
      )}
    </Card>
  );
}

function Trial({ collection }: Props): Child {
  return (
    <Card title="Try it on other pages">
      <Form action={collectionPath(collection, "/topic/scores")}>
        <Field name="urls" label="Addresses" hint={`One on each line, up to ${MOST_SCORED.urls}.`} rows={3} required />
        <div>
          <Button>Score them</Button>
        </div>
      </Form>
    </Card>
  );
}

async function screen(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const { id } = collection;
  const curates = mayCurate(collection);
  // The job first, so that one which shows as done has its results in the list.
  const { topic, job, refining } = await c.var.call("getTopic", { id });
  const [strays, all] = await Promise.all([
    c.var.call("listStrays", { id, limit: PER_PAGE, cursor: asked(c, "cursor") }),
    curates ? c.var.call("listCollections", { limit: MOST_CHOICES }) : undefined,
  ]);
  const refiningFailed = refining?.state === "failed" && topic && (refining.endedAt ?? "") > topic.trainedAt;
  const tools = all && (
    <>
      <Training collection={collection} topic={topic} others={all.items.filter((other) => other.id !== id)} />
      {topic && <Trial collection={collection} />}
    </>
  );
  const main = topic ? (
    <>
      <Learnt topic={topic} />
      <Strays strays={strays} />
    </>
  ) : (
    <Empty title="No topic yet">
      With a topic, linkdrift flags the links that do not belong, notices sooner when a page drifts, and can suggest new
      ones.
    </Empty>
  );
  return showCollection(
    c,
    collection,
    "Topic",
    <>
      {job && job.state !== "cancelled" && <JobProgress job={job} label="Learning the topic" />}
      {refiningFailed && (
        <Callout tone="warn">The latest decisions on suggestions could not be learnt from. {refining.error}</Callout>
      )}
      {tools ? <Columns aside={tools}>{main}</Columns> : main}
    </>,
  );
}

async function scores(c: Ctx): Promise<Response> {
  const { collection, job } = await jobOf(c, scorePagesJob.kind);
  const { items, cursor } = await rowsOf<ScoreRow>(c, job, () => true);
  const results = (
    <Card title="Scores" actions={<a href={collectionPath(collection, "/topic")}>Back to the topic</a>}>
      <Table
        caption="The pages that were scored"
        rows={items}
        columns={[
          { head: "Page", kind: "main", cell: (row) => <Outside url={row.url}>{nameOf(row)}</Outside> },
          {
            head: "Score",
            cell: ({ score, reason }) => (
              <>
                <Relevance score={score} /> {reason}
              </>
            ),
          },
        ]}
      />
      <Pager cursor={cursor} />
    </Card>
  );
  return showCollection(
    c,
    collection,
    "Topic",
    job.state === "done" ? results : <JobProgress job={job} label="Scoring" />,
  );
}

const back = (c: Ctx, rest = ""): string => collectionPath({ id: idOf(c) }, `/topic${rest}`);

async function train(c: Ctx, form: Posted): Promise<Response> {
  await c.var.call("trainTopic", { id: idOf(c), against: form.optional("against") });
  return c.redirect(back(c), 303);
}

async function score(c: Ctx, form: Posted): Promise<Response> {
  const job = await c.var.call("scorePages", { id: idOf(c), urls: form.lines("urls") });
  return c.redirect(back(c, `/scores/${job.id}`), 303);
}

async function forget(c: Ctx, form: Posted): Promise<Response> {
  if (!form.ticked("sure")) {
    const collection = await collectionOf(c);
    requireCurator(collection);
    return showCollection(
      c,
      collection,
      "Topic",
      <Confirm question="Forget the topic?" action={c.req.path} button="Forget the topic" back={back(c)}>
        What was learnt is deleted, and discovery stops. The links stay, and the topic can be learnt again from them.
      </Confirm>,
    );
  }
  await c.var.call("deleteTopic", { id: idOf(c) });
  return goTo(c, back(c), "The topic is forgotten, and discovery has stopped.");
}

export const topicRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id/topic", screen)
  .post("/collections/:id/topic", submit(train, screen))
  .post("/collections/:id/topic/forget", submit(forget))
  .post("/collections/:id/topic/scores", submit(score, screen))
  .get("/collections/:id/topic/scores/:job", scores);
