// A link's last good copies: our own, and an archive's with the markup that cites it.
import type { Child } from "hono/jsx";
import { isUnderWay } from "../../../app/jobs/record.ts";
import type { OutputOf } from "../../../app/registry.ts";
import { mayCurate } from "../../../console/collections/frame.tsx";
import type { Ctx } from "../../../console/env.ts";
import type { LinkInCollection } from "../../../console/slots.ts";
import { Outside } from "../../../console/ui/address.tsx";
import { PostButton } from "../../../console/ui/form.tsx";
import { Working } from "../../../console/ui/job.tsx";
import { Callout, Card, Disclosure } from "../../../console/ui/page.tsx";
import { Ago, dayOf } from "../../../console/ui/time.tsx";
import { usualArchive, whyNoCopy } from "./wording.ts";

type Copies = OutputOf<"getCopies">;

function Own({ own, healthyAt }: Copies): Child {
  if (!own) return <p class="hint">{whyNoCopy(healthyAt)}</p>;
  return (
    <>
      <p>
        <a href={`/visits/${own.visitId}/snapshot`}>Read it as it was on {dayOf(own.time)}</a>
      </p>
      <p class="hint" dir="auto">
        {own.excerpt}
      </p>
    </>
  );
}

function NoneArchived({ searchedAt, withheld, canSearch, archive }: Copies & { archive?: string }): Child {
  if (!archive) return "Web archives are switched off here, so none is asked.";
  if (!canSearch) return "This address is not public, so no archive is asked about it.";
  if (!searchedAt) return `Nobody has looked in ${archive} yet.`;
  if (withheld) return `The copies of this page are withheld by ${archive}.`;
  return (
    <>
      No good copy was found in {archive} (<Ago at={searchedAt} />
      ). Copies of error pages and parked domains are never offered.
    </>
  );
}

function Archived({ copies, archive, action }: { copies: Copies; archive?: string; action?: string }): Child {
  const { archived, robustLink, canSearch, searchedAt, job } = copies;
  if (archived) {
    return (
      <>
        <p>
          <Outside url={archived.url}>Open the copy of {dayOf(archived.time)}</Outside>
        </p>
        <Disclosure summary="Cite this copy">
          <p class="hint">Paste this Robust Link in place of the old link. It names the page, the copy and its date.</p>
          <code class="copyable">{robustLink}</code>
        </Disclosure>
      </>
    );
  }
  if (isUnderWay(job)) return <Working job={job} label="Looking for an archived copy" />;
  return (
    <>
      <Working job={job} label="Looking for an archived copy" />
      <p class="hint">
        <NoneArchived {...copies} archive={archive} />
      </p>
      {action && canSearch && <PostButton action={action}>{searchedAt ? "Look again" : "Look for a copy"}</PostButton>}
    </>
  );
}

/** `action` is where a curator's wish to ask the archive is posted. */
export async function copiesCard(c: Ctx, { link, collection }: LinkInCollection, action: string): Promise<Child> {
  const copies = await c.var.call("getCopies", { id: link.id });
  return (
    <Card id="copies" title="The last good copy">
      {copies.wentWrong && <Callout tone="warn">{copies.wentWrong}</Callout>}
      <div class="halves">
        <div class="stack tight">
          <h3>Our snapshot</h3>
          <Own {...copies} />
        </div>
        <div class="stack tight">
          <h3>In a web archive</h3>
          <Archived copies={copies} archive={usualArchive(c)} action={mayCurate(collection) ? action : undefined} />
        </div>
      </div>
    </Card>
  );
}
