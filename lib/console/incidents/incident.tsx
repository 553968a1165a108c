// One incident: what happened, the page before and after, and the curator's decision.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { IncidentView } from "../../app/incidents.ts";
import type { InputOf } from "../../app/registry.ts";
import type { VisitView } from "../../app/visits.ts";
import { grouped } from "../../stats/figures.ts";
import { collectionPath, mayCurate } from "../collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { show } from "../frame/screen.tsx";
import { type Posted, submit } from "../frame/submit.ts";
import { CHARTED_VISITS, ChangeCard } from "../link/change-chart.tsx";
import { linkOf, linkPath } from "../link/frame.tsx";
import { INCIDENT_CARDS } from "../slots.ts";
import { nameOf, Outside } from "../ui/address.tsx";
import { Citations } from "../ui/citations.tsx";
import { Comparison } from "../ui/comparison.tsx";
import { Button, Field, Form, Key, PostButton } from "../ui/form.tsx";
import { KeysHelp } from "../ui/keys.tsx";
import { Badge, Callout, Card, Facts, PageHeader } from "../ui/page.tsx";
import { ProblemBadge } from "../ui/terms.tsx";
import { Ago, Moment } from "../ui/time.tsx";
import { DecisionButtons, didTo, RESOLUTION_WORDS } from "./decisions.tsx";
import { filtered, inboxPath, searchOf } from "./filters.ts";

/** How far into the inbox an incident's neighbours are looked for. */
const NEIGHBOURHOOD = 200;

type Neighbours = Readonly<{ previous?: string; next?: string; onward: string; place?: string }>;

async function neighboursOf(c: Ctx, id: string): Promise<Neighbours> {
  const search = searchOf(c);
  const { items, totals } = await c.var.call("listIncidents", { ...search, limit: NEIGHBOURHOOD });
  const at = items.findIndex((incident) => incident.id === id);
  const pathOf = (incident?: IncidentView): string | undefined => incident && filtered(c, `/incidents/${incident.id}`);
  const next = pathOf(items[at + 1]);
  return {
    previous: pathOf(items[at - 1]),
    next,
    onward: next ?? pathOf(items.find((incident) => incident.id !== id)) ?? inboxPath(c),
    place: at < 0 ? undefined : `${at + 1} of ${grouped(totals[search.state ?? "new"])}`,
  };
}

function Steps({ previous, next, place }: Neighbours): Child {
  const step = (href: string | undefined, label: string, key: string): Child =>
    href && (
      <a class="button" href={href} aria-keyshortcuts={key}>
        {label} <Key shortcut={key} />
      </a>
    );
  return (
    <>
      <span class="hint">{place}</span>
      {step(previous, "Previous", "k")}
      {step(next, "Next", "j")}
    </>
  );
}

/** Who did what, with the way to take it back. */
function Decided({ incident, action }: { incident: IncidentView; action?: string }): Child {
  const { decision, closedAt, resolution } = incident;
  if (closedAt && (resolution === "recovered" || resolution === "settled")) {
    return (
      <Callout tone="good">
        {RESOLUTION_WORDS[resolution]} <Ago at={closedAt} />, which closed this incident.
      </Callout>
    );
  }
  const undo = action && (
    <PostButton action={action} fields={{ action: "undo", version: incident.version }} shortcut="u">
      Undo
    </PostButton>
  );
  return (
    decision && (
      <Callout action={undo}>
        <strong>{decision.by}</strong> {didTo("this link", decision)} (<Ago at={decision.at} />
        ).
      </Callout>
    )
  );
}

type DecideProps = Readonly<{ action: string; version: string; onward: string; open: boolean }>;

function Decide({ action, version, onward, open }: DecideProps): Child {
  return (
    <div class="decide">
      <Form id="decide" action={action} fields={{ onward, version }} class="contents">
        <DecisionButtons />
      </Form>
      <details data-asks open={open}>
        <summary class="button" aria-keyshortcuts="r">
          Replace the link <Key shortcut="r" />
        </summary>
        <Form id="replace" action={action} fields={{ action: "replace", onward, version }} class="filters">
          <Field name="url" label="The new address" required />
          <Button look="primary">Replace</Button>
        </Form>
      </details>
    </div>
  );
}

function About({ incident, visit, rhythm }: { incident: IncidentView; visit: VisitView; rhythm?: string }): Child {
  const facts = {
    "First seen": <Moment at={incident.since} />,
    Confirmed: <Moment at={incident.openedAt} />,
    "Led to": visit.finalUrl !== visit.url && <Outside url={visit.finalUrl} />,
    "Its habit": rhythm,
    Owner: incident.owner,
  };
  const history = <a href={linkPath({ id: incident.resourceId })}>History and settings</a>;
  return (
    <Card title="About this link" actions={history}>
      <Facts facts={facts} />
    </Card>
  );
}

async function incidentScreen(c: Ctx): Promise<Response> {
  const incident = await c.var.call("getIncident", { id: idOf(c) });
  const { id, url, problem, summary, reasons, closedAt } = incident;
  // Two snapshots cannot show a change of pace.
  const ofPace = problem === "too-slow" || problem === "too-fast";
  const [subject, comparison, neighbours, visits] = await Promise.all([
    linkOf(c, incident.resourceId),
    c.var.call("compareVisits", { id: incident.visitId, before: incident.goodVisitId }),
    neighboursOf(c, id),
    ofPace && c.var.call("listVisits", { id: incident.resourceId, limit: CHARTED_VISITS }),
  ]);
  const { link, collection } = subject;
  const panels = await INCIDENT_CARDS.draw(c, { ...subject, incident });
  const action = mayCurate(collection) ? filtered(c, `/incidents/${id}/decision`) : undefined;
  const name = nameOf({ title: link.title, url });
  // With no page to compare, the ways to mend the link come first.
  const lost = !comparison.after.hasSnapshot;
  const trail = [
    { label: "Inbox", href: inboxPath(c) },
    { label: collection.name, href: collectionPath(collection) },
  ];
  return show(
    c,
    { title: name, section: "inbox" },
    <>
      <PageHeader title={<bdi>{name}</bdi>} trail={trail} actions={<Steps {...neighbours} />}>
        <Outside url={url} />
      </PageHeader>
      <Card>
        <div class="row">
          <ProblemBadge problem={problem} />
          {closedAt && <Badge>Closed</Badge>}
          <span class="hint">
            First seen <Ago at={incident.since} />
          </span>
        </div>
        <p class="sentence">{summary}</p>
        {reasons.length > 0 && (
          <ul class="reasons">
            {reasons.map((reason) => (
              <li>{reason}</li>
            ))}
          </ul>
        )}
        <Decided incident={incident} action={action} />
        {link.url !== url && (
          <p>
            The link now leads to <Outside url={link.url} />
          </p>
        )}
        {action && !closedAt && (
          <Decide
            action={action}
            version={incident.version}
            onward={neighbours.onward}
            open={c.var.refused?.typed.has("url") === true}
          />
        )}
      </Card>
      {lost && panels}
      {visits && <ChangeCard visits={visits.items} />}
      {problem !== "too-slow" && (
        <Card title="What changed">
          <Comparison comparison={comparison} />
        </Card>
      )}
      {!lost && panels}
      <div class="halves">
        <Citations citations={incident.citations} citationCount={incident.citationCount} url={url} />
        <About incident={incident} visit={comparison.after} rhythm={link.rhythm} />
      </div>
      <KeysHelp keys={{ J: "next", K: "previous", ...(action && { U: "undo" }) }} />
    </>,
  );
}

async function decide(c: Ctx, form: Posted): Promise<Response> {
  const id = idOf(c);
  const action = form.choice<InputOf<"decideIncident">["action"]>("action");
  const name = nameOf(await c.var.call("getResource", { id }));
  const incident = await c.var.call("decideIncident", {
    id,
    action,
    url: form.optional("url"),
    version: form.optional("version") ?? asked(c, "version"),
  });
  const here = filtered(c, `/incidents/${id}`);
  if (action === "undo" || !incident.decision) return goTo(c, here, "You undid the decision.");
  return goTo(c, form.optional("onward") ?? here, {
    text: `You ${didTo(`“${name}”`, incident.decision)}.`,
    undo: { action: filtered(c, `/incidents/${id}/decision`), fields: { action: "undo", version: incident.version } },
  });
}

export const incidentRoutes = new Hono<ConsoleEnv>()
  .get("/incidents/:id", incidentScreen)
  .post("/incidents/:id/decision", submit(decide, incidentScreen));
