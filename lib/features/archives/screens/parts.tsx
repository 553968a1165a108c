// What the repair screens share.
import type { Child } from "hono/jsx";
import type { JobView } from "../../../app/jobs/job.ts";
import { isUnderWay } from "../../../app/jobs/record.ts";
import type { Ctx } from "../../../console/env.ts";
import { JobProgress, Progress } from "../../../console/ui/job.tsx";
import { Live } from "../../../console/ui/page.tsx";
import { dayOf } from "../../../console/ui/time.tsx";
import type { ServiceName } from "../../../web/services.ts";

export const isSet = (c: Ctx, service: ServiceName): boolean => Boolean(c.var.deps.home.settings.services[service]);

/** The archive that is used when none is named. Undefined if it is switched off. */
export function usualArchive(c: Ctx): string | undefined {
  if (isSet(c, "timemapUrl")) return "the web archive";
  return isSet(c, "waybackUrl") ? "the Wayback Machine" : undefined;
}

/** Why we have no good copy of a page. */
export const whyNoCopy = (healthyAt: string | undefined): string =>
  healthyAt
    ? `The page was healthy on ${dayOf(healthyAt)}, but no copy of it is kept. A rule for its host may forbid copies.`
    : "The page has not been seen in good health.";

/** A job's progress within a card, or why it failed. */
export function Working({ job, label }: { job: JobView | undefined; label: string }): Child {
  if (!job) return null;
  if (!isUnderWay(job)) return <JobProgress job={job} label={label} />;
  return (
    <Live id={`job-${job.id}`} active>
      <div>
        <Progress label={label} done={job.done} total={job.total} />
        <p class="hint">{job.note?.replace(/\.$/, "") ?? label}. This goes on if you leave the page.</p>
      </div>
    </Live>
  );
}
