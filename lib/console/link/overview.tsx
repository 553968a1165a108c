// A link's overview: its habit, its history, and what the curator knows of it.

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { VisitView } from "../../app/visits.ts";
import { MINUTE_MS } from "../../ports/clock.ts";
import { grouped } from "../../stats/figures.ts";
import { collectionPath } from "../collections/frame.tsx";
import { asked, type ConsoleEnv, type Ctx, idOf } from "../env.ts";
import { goTo } from "../frame/notice.ts";
import { submit } from "../frame/submit.ts";
import { withQuery } from "../frame/viewing.ts";
import { LINK_CARDS, LINK_NOTICES, type LinkInCollection } from "../slots.ts";
import { Citations } from "../ui/citations.tsx";
import { Progress } from "../ui/job.tsx";
import { Callout, Card, Columns, Facts, Live, Pager } from "../ui/page.tsx";
import { Ago, Due, dayOf } from "../ui/time.tsx";
import { CHARTED_VISITS, ChangeCard } from "./change-chart.tsx";
import { elsewhereRoutes, offerElsewhere } from "./elsewhere.tsx";
import { linkOf, linkPath, showLink } from "./frame.tsx";
import { StatusCallout } from "./status.tsx";
import { outcomeOf, Timeline, visitTone } from "./timeline.tsx";

/** A visit that takes longer is waiting for its host, perhaps for hours. */
const CHECK_PATIENCE_MS = 3 * MINUTE_MS;

/** What came of "Check now", which was pressed at `askedMs`. */
function Checking({ askedMs, nowMs, latest }: { askedMs: number; nowMs: number; latest?: VisitView }): Child {
  if (latest?.verdict && Date.parse(latest.time) >= askedMs) {
    return (
      <Callout tone={visitTone(latest)}>
        Checked <Ago at={latest.time} />: {outcomeOf(latest).toLowerCase()}.
      </Callout>
    );
  }
  if (nowMs - askedMs > CHECK_PATIENCE_MS) return <Callout>The visit is waiting until the site can take it.</Callout>;
  return (
    <Live id="checking" active>
      <Card title="Checking the page">
        <Progress label="Checking the page" />
      </Card>
    </Live>
  );
}

function About({ link, collection }: LinkInCollection): Child {
  const { lastVisitAt, nextVisitAt, owner, tags, formerUrls, paused } = link;
  const others = (query: Record<string, string>, label: string): Child => (
    <a href={withQuery(collectionPath(collection, "/links"), query)}>{label}</a>
  );
  const facts = {
    "Last visit": lastVisitAt && <Ago at={lastVisitAt} />,
    "Next visit": !paused && !collection.paused && nextVisitAt && <Due at={nextVisitAt} />,
    Visits: grouped(link.visits),
    Added: dayOf(link.addedAt),
    Owner: owner && others({ owner }, owner),
    Tags: tags.length > 0 && <div class="row">{tags.map((tag) => others({ tag }, tag))}</div>,
    Notes: link.notes && <span class="lines">{link.notes}</span>,
    "Former addresses": formerUrls.length > 0 && formerUrls.map((url) => <div class="address">{url}</div>),
  };
  return (
    <Card title="About this link">
      <Facts facts={facts} />
    </Card>
  );
}

async function overview(c: Ctx): Promise<Response> {
  const [subject, { items: visits, cursor }] = await Promise.all([
    linkOf(c),
    c.var.call("listVisits", { id: idOf(c), limit: CHARTED_VISITS, cursor: asked(c, "cursor") }),
  ]);
  const { link } = subject;
  const [elsewhere, notices, panels] = await Promise.all([
    offerElsewhere(c, subject, linkPath(link)),
    LINK_NOTICES.draw(c, subject),
    LINK_CARDS.draw(c, subject),
  ]);
  const askedMs = asked(c, "cursor") ? 0 : Number(asked(c, "asked"));
  const aside = (
    <>
      <About {...subject} />
      <Citations {...link} />
    </>
  );
  return showLink(
    c,
    subject,
    "Overview",
    <>
      {askedMs > 0 && <Checking askedMs={askedMs} nowMs={c.var.deps.home.clock.nowMs()} latest={visits[0]} />}
      <StatusCallout {...subject} />
      {elsewhere}
      {notices}
      <Columns aside={aside}>
        <ChangeCard visits={visits} rhythm={link.rhythm} />
        <Card title="Timeline">
          <Timeline visits={visits} />
          <Pager cursor={cursor} />
        </Card>
        {panels}
      </Columns>
    </>,
  );
}

async function checkNow(c: Ctx): Promise<Response> {
  const id = idOf(c);
  const nowMs = c.var.deps.home.clock.nowMs();
  await c.var.call("checkResource", { id });
  return goTo(c, withQuery(linkPath({ id }), { asked: nowMs }));
}

async function setPaused(c: Ctx, paused: boolean): Promise<Response> {
  const link = await c.var.call("updateResource", { id: idOf(c), paused });
  return goTo(c, linkPath(link), {
    text: paused ? "This link is paused, and will not be visited." : "This link is being watched again.",
    undo: { action: linkPath(link, paused ? "/resume" : "/pause"), fields: {} },
  });
}

export const linkOverviewRoutes = new Hono<ConsoleEnv>()
  .get("/resources/:id", overview)
  .route("/", elsewhereRoutes(overview))
  .post("/resources/:id/check", submit(checkNow, overview))
  .post("/resources/:id/pause", (c) => setPaused(c, true))
  .post("/resources/:id/resume", (c) => setPaused(c, false));
