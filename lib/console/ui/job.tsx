import type { Child } from "hono/jsx";
import type { JobView } from "../../app/jobs/job.ts";
import { isUnderWay } from "../../app/jobs/record.ts";
import { Callout, Card, Live } from "./page.tsx";
import { Due } from "./time.tsx";

export function Progress({ label, done, total }: { label: string; done?: number; total?: number }): Child {
  const known = done !== undefined && total !== undefined && total > 0;
  const counts = [done, known ? total : undefined].flatMap((count) => count?.toLocaleString("en") ?? []);
  return (
    <div class="progress">
      <progress aria-label={label} value={known ? done : undefined} max={known ? total : undefined} />
      <span class="hint">{counts.join(" of ")}</span>
    </div>
  );
}

/** A bar that keeps itself fresh while the job is under way, the cause if it fails, and nothing once it is done. */
export function JobProgress({ job, label }: { job: JobView; label: string }): Child {
  if (job.state === "failed") return <Callout tone="bad">{job.error ?? "It failed."}</Callout>;
  if (job.state === "cancelled") return <Callout tone="warn">This was stopped before it finished.</Callout>;
  if (job.state === "done") return null;
  return (
    <Live id={`job-${job.id}`} active>
      <Card title={label} hint="This goes on if you leave the page.">
        <Progress label={label} done={job.done} total={job.total} />
        <p class="hint">
          {job.note} {job.nextRunAt && job.done !== undefined && <>It goes on {<Due at={job.nextRunAt} />}.</>}
        </p>
      </Card>
    </Live>
  );
}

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
