// One incident: where the link is cited, what could replace it, what happened, and the page before and after.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { ComparisonView } from "../../app/comparisons.ts";
import type { IncidentView } from "../../app/incidents.ts";
import { withAnchor } from "../../formats/links/readdress.ts";
import { groupOf } from "../../judge/terms.ts";
import { grouped } from "../../stats/figures.ts";
import { collectionPath, mayCurate } from "../collections/frame.tsx";
import { type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { show } from "../frame/screen.tsx";
import { submit } from "../frame/submit.ts";
import { CHARTED_VISITS, ChangeCard } from "../link/change-chart.tsx";
import { offerElsewhere } from "../link/elsewhere.tsx";
import { linkOf, linkPath } from "../link/frame.tsx";
import { INCIDENT_CARDS, INCIDENT_REPLACEMENT } from "../slots.ts";
import { nameOf, Outside } from "../ui/address.tsx";
import { Citations } from "../ui/citations.tsx";
import { Comparison } from "../ui/comparison.tsx";
import { Key, PostButton } from "../ui/form.tsx";
import { KeysHelp } from "../ui/keys.tsx";
import { Badge, Callout, Card, Facts, PageHeader } from "../ui/page.tsx";
import { ProblemBadge } from "../ui/terms.tsx";
import { Moment, withLocalTimes } from "../ui/time.tsx";
import { Decide, Decided, decide } from "./decide.tsx";
import { filtered, inboxPath, searchOf } from "./filters.ts";
import { Unconfirmed } from "./first-check.tsx";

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
    place: at < 0 ? undefined : `${at + 1} of ${grouped(totals[search.state])}`,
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

type Shown = Readonly<{ incident: IncidentView; comparison: ComparisonView }>;

/** The reasons say what the problem's general description says, and more exactly, so only one of the two is given. */
function Reason({ incident: { reasons, summary, unconfirmed, closedAt } }: Pick<Shown, "incident">): Child {
  const [first = summary, ...others] = reasons.map(withLocalTimes);
  return (
    <>
      <p class="sentence">{first}</p>
      {others.length > 0 && (
        <ul class="reasons">
          {others.map((reason) => (
            <li>{reason}</li>
          ))}
        </ul>
      )}
      {unconfirmed && !closedAt && (
        <p class="hint">
          The first check found this. No alert is sent until a later visit confirms it, but you can act now.
        </p>
      )}
    </>
  );
}

/** The judge may take a page that has moved and been rewritten for another one. A curator can know better. */
function Moved({ to, action, fields }: { to: string; action?: string; fields: Record<string, string> }): Child {
  const accept = action && (
    <PostButton action={action} fields={{ ...fields, action: "replace", url: to }} look="primary">
      Accept the new address
    </PostButton>
  );
  return (
    <Callout action={accept}>
      The address has moved for good to <Outside url={to} />
    </Callout>
  );
}

function About({ incident, comparison: { before, after }, rhythm }: Shown & { rhythm?: string }): Child {
  const snapshot = <a href={`/visits/${after.id}/snapshot`}>Our snapshot</a>;
  const facts = {
    "First seen": <Moment at={incident.since} />,
    Confirmed: !incident.unconfirmed && <Moment at={incident.openedAt} />,
    "Led to": after.finalUrl !== after.url && <Outside url={after.finalUrl} />,
    "What it shows": !before?.hasSnapshot && after.hasSnapshot && snapshot,
    "Its habit": before && rhythm,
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
  const { id, url, problem, closedAt, version } = incident;
  // Two snapshots cannot show a change of pace.
  const ofPace = problem === "too-slow" || problem === "too-fast";
  const [subject, comparison, neighbours, visits] = await Promise.all([
    linkOf(c, incident.resourceId),
    c.var.call("compareVisits", { id: incident.visitId, before: incident.goodVisitId }),
    neighboursOf(c, id),
    ofPace && c.var.call("listVisits", { id: incident.resourceId, limit: CHARTED_VISITS }),
  ]);
  const { link, collection } = subject;
  const [replacement, panels, elsewhere] = await Promise.all([
    INCIDENT_REPLACEMENT.draw(c, { ...subject, incident }),
    INCIDENT_CARDS.draw(c, { ...subject, incident }),
    incident.resolution === "replaced" && offerElsewhere(c, subject, neighbours.onward),
  ]);
  const action = mayCurate(collection) ? filtered(c, `/incidents/${id}/decision`) : undefined;
  const name = nameOf(incident);
  const { before, after } = comparison;
  const hasTwoSides = before?.hasSnapshot && after.hasSnapshot && problem !== "too-slow";
  const movedTo = !closedAt && ["fine", "not-cited"].includes(groupOf(after.condition)) && after.movedTo;
  const trail = [
    { label: "Inbox", href: inboxPath(c) },
    { label: collection.name, href: collectionPath(collection) },
  ];
  return show(
    c,
    { title: name, section: "inbox" },
    <>
      <PageHeader title={<bdi>{name}</bdi>} trail={trail} actions={<Steps {...neighbours} />}>
        <div class="row">
          <ProblemBadge problem={problem} />
          {closedAt ? <Badge>Closed</Badge> : <Unconfirmed incident={incident} />}
          <Outside url={url} />
        </div>
      </PageHeader>
      <Decided incident={incident} action={action} />
      {(link.url !== url || incident.resolution === "replaced") && (
        <p>
          The link now leads to <Outside url={withAnchor(link.url, link.anchor)} />
        </p>
      )}
      {elsewhere}
      {movedTo && <Moved to={movedTo} action={action} fields={{ version, onward: neighbours.onward }} />}
      <div class="halves">
        <Citations citations={incident.citations} citationCount={incident.citationCount} url={url} />
        {replacement}
      </div>
      <Card title="What happened">
        <Reason incident={incident} />
        {action && !closedAt && <Decide action={action} version={version} onward={neighbours.onward} />}
      </Card>
      {visits && <ChangeCard visits={visits.items} />}
      {(hasTwoSides || comparison.damage) && (
        <Card title="What changed">
          <Comparison comparison={comparison} />
        </Card>
      )}
      {panels}
      <About incident={incident} comparison={comparison} rhythm={link.rhythm} />
      <KeysHelp keys={{ J: "next", K: "previous", ...(action && { U: "undo" }) }} />
    </>,
  );
}

export const incidentRoutes = new Hono<ConsoleEnv>()
  .get("/incidents/:id", incidentScreen)
  .post("/incidents/:id/decision", submit(decide, incidentScreen));
