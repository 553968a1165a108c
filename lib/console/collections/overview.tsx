// A collection at a glance.
import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../app/collections.ts";
import type { IncidentView } from "../../app/incidents.ts";
import type { OutputOf } from "../../app/registry.ts";
import { counted, grouped } from "../../stats/figures.ts";
import { warningOnAlerts } from "../alerts/warning.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { withQuery } from "../frame/viewing.ts";
import { FirstFindings, MovesCallout } from "../incidents/first-check.tsx";
import { FIRST_LINKS_BUTTONS } from "../slots.ts";
import { PostButton } from "../ui/form.tsx";
import { Progress } from "../ui/job.tsx";
import { Card, Empty, Live, Pager } from "../ui/page.tsx";
import { Table } from "../ui/table.tsx";
import { wordsFor } from "../ui/terms.tsx";
import { collectionOf, collectionPath, mayCurate, showCollection } from "./frame.tsx";
import { HealthBar, HealthChart, HealthTiles } from "./health.tsx";
import { VOUCH } from "./links.tsx";

const CHARTED_DAYS = 180;
const HOSTS_PER_PAGE = 15;
const FINDINGS_SHOWN = 5;

type Props = Readonly<{ collection: CollectionView }>;

function Now({ collection, worst }: Props & Readonly<{ worst: readonly IncidentView[] }>): Child {
  const { id, links, totals, paused } = collection;
  const checking = totals.waiting > 0 && !paused;
  const actions = (
    <>
      {mayCurate(collection) && !paused && (
        <PostButton action={collectionPath(collection, "/check")}>Check all now</PostButton>
      )}
      {totals.problem > 0 && worst.length === 0 && (
        <a class="button primary" href={withQuery("/incidents", { collection: id })}>
          Open its inbox
        </a>
      )}
    </>
  );
  const title = `${grouped(totals.healthy)} of ${counted(links, "link")} ${totals.healthy === 1 ? "is" : "are"} healthy`;
  return (
    <Live id="health" active={checking}>
      {checking && (
        <Card
          title="The first check is under way"
          hint="Each site is visited at a polite pace. You can leave this page."
        >
          <Progress label="Links checked" done={links - totals.waiting} total={links} />
        </Card>
      )}
      <FirstFindings collection={collection} worst={worst} />
      <MovesCallout collection={collection} />
      <Card title={title} actions={actions}>
        <HealthBar totals={totals} />
        <HealthTiles collection={collection} />
      </Card>
    </Live>
  );
}

function Unchecked({ collection, hosts }: Props & Readonly<{ hosts: OutputOf<"listHosts"> }>): Child {
  const linksOn = (host: string): string =>
    withQuery(collectionPath(collection, "/links"), { health: "unchecked", host });
  const vouchFor = ({ host, links }: (typeof hosts.items)[number]): Child =>
    mayCurate(collection) && (
      <PostButton
        action={withQuery(collectionPath(collection, "/links/actions"), { health: "unchecked", host })}
        fields={{ action: "vouch", all: String(links), back: collectionPath(collection) }}
        about={host}
      >
        {VOUCH}
      </PostButton>
    );
  return (
    <Card
      id="unchecked"
      title="To check by eye"
      hint="These sites would not show their pages to us. Their links count as healthy only on your word, which holds for 90 days."
    >
      <Table
        caption="Links that could not be checked, by host"
        rows={hosts.items}
        empty="There are none."
        columns={[
          { head: "Host", kind: "main", cell: ({ host }) => <a href={linksOn(host)}>{host}</a> },
          { head: "Why", cell: ({ conditions }) => conditions.map(wordsFor).join(", ") },
          { head: "Links", kind: "number", cell: ({ links }) => grouped(links) },
          { head: "Your word", kind: "actions", cell: vouchFor },
        ]}
      />
      <Pager cursor={hosts.cursor} />
    </Card>
  );
}

function NoLinks({ collection, otherWays }: Props & Readonly<{ otherWays: Child }>): Child {
  const start = mayCurate(collection) && (
    <>
      <a class="button primary" href={collectionPath(collection, "/import")}>
        Import links
      </a>
      {otherWays}
    </>
  );
  return (
    <Empty title="No links yet" action={start}>
      Links are checked as soon as they are imported.
    </Empty>
  );
}

async function overview(c: Ctx): Promise<Response> {
  const collection = await collectionOf(c);
  const { id, links } = collection;
  if (links === 0 && !collection.rebuilding) {
    const otherWays = await FIRST_LINKS_BUTTONS.draw(c, collection);
    return showCollection(c, collection, "Overview", <NoLinks collection={collection} otherWays={otherWays} />);
  }
  const [days, hosts, found, warning] = await Promise.all([
    c.var.call("listHealth", { id, limit: CHARTED_DAYS }),
    c.var.call("listHosts", { id, health: "unchecked", limit: HOSTS_PER_PAGE, cursor: asked(c, "cursor") }),
    collection.unconfirmed > 0
      ? c.var.call("listIncidents", { collection: id, state: "unconfirmed", limit: FINDINGS_SHOWN })
      : undefined,
    mayCurate(collection) && warningOnAlerts(c, collection),
  ]);
  return showCollection(
    c,
    collection,
    "Overview",
    <>
      {warning}
      <Now collection={collection} worst={found?.items ?? []} />
      <div class="halves">
        <Card title="Over time" hint="The links that were not healthy, day by day.">
          <HealthChart days={days.items} />
        </Card>
        <Unchecked collection={collection} hosts={hosts} />
      </div>
    </>,
  );
}

async function checkAll(c: Ctx): Promise<Response> {
  const id = idOf(c);
  await c.var.call("checkCollection", { id });
  return goTo(c, collectionPath({ id }), "Every link will be visited now, at each site's pace.");
}

export const overviewRoutes = new Hono<ConsoleEnv>()
  .get("/collections/:id", overview)
  .post("/collections/:id/check", checkAll);
