// One visit: its page against any other, its label, and its snapshot in a sandbox.

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import { MOST_ITEMS } from "../../app/paging.ts";
import type { VisitView } from "../../app/visits.ts";
import { LABELS, type Label } from "../../judge/terms.ts";
import { INERT_POLICY } from "../../page/inert.ts";
import { mayCurate } from "../collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { type Posted, submit } from "../frame/submit.ts";
import { COMPARISON_CARDS, SNAPSHOT_CARDS } from "../slots.ts";
import { Outside } from "../ui/address.tsx";
import { Comparison } from "../ui/comparison.tsx";
import { Button, Form, type Options, Select } from "../ui/form.tsx";
import { Callout, Card, Empty, Facts } from "../ui/page.tsx";
import { wordsFor } from "../ui/terms.tsx";
import { Ago, Moment, momentOf, withLocalTimes } from "../ui/time.tsx";
import { linkOf, linkPath, showLink } from "./frame.tsx";
import { PassageChoices } from "./parts.tsx";
import { outcomeOf } from "./timeline.tsx";

/** A visit that saw no change has the snapshot of the one before it, so it is offered only if it is `chosen`. */
function choicesOf(visits: readonly VisitView[], chosen: readonly (VisitView | undefined)[]): Options {
  const versions = visits.filter(({ hasSnapshot, verdict }) => hasSnapshot && verdict !== "no-change");
  const byId = new Map([...versions, ...chosen.flatMap((visit) => visit ?? [])].map((visit) => [visit.id, visit]));
  return [...byId.values()]
    .sort((a, b) => b.time.localeCompare(a.time))
    .map((visit) => [visit.id, `${momentOf(visit.time)}: ${outcomeOf(visit).toLowerCase()}`]);
}

function Judged({ visit }: { visit: VisitView }): Child {
  const facts = {
    Judged: `${outcomeOf(visit)}. ${withLocalTimes(visit.reasons.join(" "))}`,
    "The page's title": visit.title,
    "HTTP status": visit.status,
    "Led to": visit.finalUrl !== visit.url && <Outside url={visit.finalUrl} />,
    Archive: visit.archive,
  };
  return (
    <Card title={<>The visit of {<Moment at={visit.time} />}</>}>
      <Facts facts={facts} />
    </Card>
  );
}

function Labelling({ visit: { id, label }, curates }: { visit: VisitView; curates: boolean }): Child {
  const options: Options = [["", "No label"], ...LABELS.map((one) => [one, wordsFor(one)] as const)];
  return (
    <Card title="What it really was" hint="A label corrects the judgement, and the collection learns from it.">
      <p>
        {label ? (
          <>
            {label.by} labelled it “{wordsFor(label.label)}” <Ago at={label.at} />.
          </>
        ) : (
          "No one has labelled this visit."
        )}
      </p>
      {curates && (
        <Form action={`/visits/${id}/label`} saved={{ label: label?.label }} class="filters">
          <Select name="label" label="Label" value={label?.label} options={options} />
          <Button>Save the label</Button>
        </Form>
      )}
    </Card>
  );
}

async function compare(c: Ctx, afterId: string | undefined): Promise<Response> {
  const { call } = c.var;
  const subject = await linkOf(c, afterId);
  const { items: visits } = await call("listVisits", { id: subject.link.id, limit: MOST_ITEMS });
  const id =
    afterId ?? (visits.find(({ hasSnapshot, verdict }) => hasSnapshot && verdict !== "no-change") ?? visits[0])?.id;
  if (!id) return showLink(c, subject, "Compare", <Empty title="It has not been visited yet" />);
  const comparison = await call("compareVisits", { id, before: asked(c, "before") });
  const { before, after } = comparison;
  const choices = choicesOf(visits, [before, after]);
  const mayChoose = comparison.hasParts && mayCurate(subject.collection);
  const watched = comparison.hasParts && (
    <a href={linkPath(subject.link, `/watched?visit=${after.id}`)}>What is watched</a>
  );
  return showLink(
    c,
    subject,
    "Compare",
    <>
      <Card title="What changed" actions={watched}>
        <Form action={linkPath(subject.link, "/compare")} method="get" class="filters">
          <Select name="before" label="Before" value={before?.id} options={[["", "The version before"], ...choices]} />
          <Select name="after" label="After" value={after.id} options={choices} />
          <Button>Compare</Button>
        </Form>
        <Comparison
          comparison={comparison}
          choices={mayChoose ? (pointed) => <PassageChoices link={subject.link} pointed={pointed} /> : undefined}
        />
      </Card>
      {await COMPARISON_CARDS.draw(c, { ...subject, before, after })}
      <div class="halves">
        <Judged visit={after} />
        <Labelling visit={after} curates={mayCurate(subject.collection)} />
      </div>
    </>,
  );
}

const visitScreen = (c: Ctx): Promise<Response> => compare(c, idOf(c));

async function relabel(c: Ctx, form: Posted): Promise<Response> {
  const { call } = c.var;
  const id = idOf(c);
  const before = await call("getVisit", { id });
  const label = form.over({ label: before.label?.label }).choice<Label | "">("label");
  if (label === (before.label?.label ?? "")) return goTo(c, `/visits/${id}`, "The label stays as it is.");
  await (label ? call("labelVisit", { id, label }) : call("unlabelVisit", { id }));
  return goTo(c, `/visits/${id}`, {
    text: label ? `You labelled this visit “${wordsFor(label)}”.` : "You took the label off this visit.",
    undo: { action: `/visits/${id}/label`, fields: { label: before.label?.label ?? "" } },
  });
}

async function snapshotScreen(c: Ctx): Promise<Response> {
  const [subject, visit] = await Promise.all([linkOf(c), c.var.call("getVisit", { id: idOf(c) })]);
  const back = (
    <a class="button" href={`/visits/${visit.id}`}>
      What changed
    </a>
  );
  return showLink(
    c,
    subject,
    "Compare",
    <>
      {await SNAPSHOT_CARDS.draw(c, { ...subject, visit })}
      <Callout action={back}>
        The page as it was on <Moment at={visit.time} />. Its scripts, links, images and style sheets are switched off.
      </Callout>
      <iframe class="snapshot" title="The stored page" sandbox="" src={`/visits/${visit.id}/snapshot/frame`} />
    </>,
  );
}

/** The sandbox is in the header too, so it holds when the frame's address is opened on its own. */
async function snapshotFrame(c: Ctx): Promise<Response> {
  const { html } = await c.var.call("getSnapshotHtml", { id: idOf(c) });
  return c.html(html, 200, {
    "Content-Security-Policy": `sandbox; ${INERT_POLICY}; form-action 'none'; base-uri 'none'; frame-ancestors 'self'`,
  });
}

export const visitRoutes = new Hono<ConsoleEnv>()
  .get("/resources/:id/compare", (c) => compare(c, asked(c, "after")))
  .get("/visits/:id", visitScreen)
  .post("/visits/:id/label", submit(relabel, visitScreen))
  .get("/visits/:id/snapshot", snapshotScreen)
  .get("/visits/:id/snapshot/frame", snapshotFrame);
