// Early warning of domains that are about to lapse, or have changed hands.

import { Hono } from "hono";
import type { Child } from "hono/jsx";
import type { CollectionView } from "../../../app/collections.ts";
import type { OutputOf } from "../../../app/registry.ts";
import { collectionPath, mayCurate } from "../../../console/collections/frame.tsx";
import type { Ctx } from "../../../console/env.ts";
import { asked, type ConsoleEnv, idOf, isSet } from "../../../console/env.ts";
import { withQuery } from "../../../console/frame/viewing.ts";
import type { Panel } from "../../../console/slots.ts";
import { PostButton } from "../../../console/ui/form.tsx";
import { Working } from "../../../console/ui/job.tsx";
import { Badge, Callout, Card, Disclosure, Pager, type Tone } from "../../../console/ui/page.tsx";
import { Table } from "../../../console/ui/table.tsx";
import { Ago, dayOf, withLocalTimes } from "../../../console/ui/time.tsx";
import { counted } from "../../../stats/figures.ts";
import { startingOnCard } from "../../archives/screens/index.ts";

type Listing = OutputOf<"listDomains">;
type Domain = Listing["items"][number];

const WARNINGS: Readonly<Record<NonNullable<Domain["warning"]>, Readonly<{ label: string; tone: Tone }>>> = {
  "registered-anew": { label: "Registered anew", tone: "bad" },
  lapsed: { label: "Lapsed", tone: "bad" },
  expiring: { label: "About to lapse", tone: "warn" },
};

const UNDATED = {
  registered: "Not given",
  unregistered: "Not registered",
  unknown: "Its registry does not say",
  unchecked: "Not checked yet",
} as const;

export const domainPanel: Panel = async (c, { link }) => {
  const { warning, reason } = await c.var.call("getDomainWarning", { id: link.id });
  return (
    warning && (
      <Callout tone={WARNINGS[warning].tone}>
        <strong>{WARNINGS[warning].label}.</strong> {withLocalTimes(reason ?? "")}
      </Callout>
    )
  );
};

function Listed({ collection, listing }: { collection: CollectionView; listing: Listing }): Child {
  const linksOn = ({ domain, links }: Domain): Child => (
    <a href={withQuery(collectionPath(collection, "/links"), { q: domain })}>
      {counted(links, "link")}
      <span class="unseen"> on {domain}</span>
    </a>
  );
  const quiet = listing.items.filter(({ warning }) => !warning);
  return (
    <>
      {listing.warnings > 0 && (
        <ul class="list">
          {listing.items.map(
            (one) =>
              one.warning && (
                <li>
                  <Badge tone={WARNINGS[one.warning].tone}>{WARNINGS[one.warning].label}</Badge>{" "}
                  {withLocalTimes(one.reason ?? "")} {linksOn(one)}
                </li>
              ),
          )}
        </ul>
      )}
      {quiet.length > 0 && (
        <Disclosure summary="Show the domains with no warning">
          <Table
            caption="Domains with no warning"
            rows={quiet}
            columns={[
              { head: "Domain", kind: "main", cell: ({ domain }) => domain },
              { head: "Paid until", cell: ({ expiresAt, state }) => (expiresAt ? dayOf(expiresAt) : UNDATED[state]) },
              { head: "Checked", cell: ({ checkedAt }) => checkedAt && <Ago at={checkedAt} /> },
              { head: "Links", kind: "actions", cell: linksOn },
            ]}
          />
        </Disclosure>
      )}
      <Pager cursor={listing.cursor} />
    </>
  );
}

function calmWords({ items, isPending }: Listing): string {
  if (isPending) return "This collection is large, so its domains are listed once they have been checked.";
  if (items.length === 0) return "No link here is on a public domain.";
  const unchecked = items.filter(({ state }) => state === "unchecked").length;
  if (unchecked === items.length) return "The registries have not been asked yet.";
  return `No domain is known to be at risk.${unchecked > 0 ? " Some have not been checked yet." : ""}`;
}

export async function domainsCard(c: Ctx, collection: CollectionView): Promise<Child> {
  const cursor = asked(c, "cursor");
  const card = {
    id: "domains",
    title: "Domains",
    hint: "A domain that lapses can be bought by anyone, with every link to it.",
  };
  if (!isSet(c, "rdapUrl"))
    return (
      <Card {...card}>
        <p class="hint">Domain registries are switched off here, so there are no warnings.</p>
      </Card>
    );
  const listing = await c.var.call("listDomains", { id: collection.id, cursor });
  const { job, warnings, items, isPending, listedAt } = listing;
  // The first daily check waits an hour, and nobody should watch a bar for that long.
  const idle = job?.nextRunAt !== undefined && Date.parse(job.nextRunAt) > c.var.deps.home.clock.nowMs();
  const check = mayCurate(collection) && (items.length > 0 || isPending) && (idle || !job) && (
    <PostButton action={collectionPath(collection, "/domains")}>Check now</PostButton>
  );
  return (
    <Card {...card} actions={check}>
      {(!idle || job.state === "failed") && <Working job={job} label="Asking the registries" />}
      {warnings === 0 && <p>{calmWords(listing)}</p>}
      <Listed collection={collection} listing={listing} />
      {listedAt && (
        <p class="hint">
          This list was made <Ago at={listedAt} />.
        </p>
      )}
      {typeof job?.result?.problem === "string" && <p class="hint">{job.result.problem}</p>}
    </Card>
  );
}

export const domainRoutes = new Hono<ConsoleEnv>().post(
  "/collections/:id/domains",
  startingOnCard("domains", (c) => c.var.call("checkDomains", { id: idOf(c) })),
);
