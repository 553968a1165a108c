// The doctor, as the API and the console offer it.
import { z } from "zod";
import { SECOND_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { type Finding, OUTCOMES } from "../../ports/findings.ts";
import type { Home } from "../../settings/home.ts";
import { newCanaryId } from "../../store/records/collection.ts";
import { defineJob, jobView, jobViewOf, keyedJobId, startJob, stopJob } from "../jobs/job.ts";
import { isUnderWay, type Job, jobs } from "../jobs/record.ts";
import { onInstallation } from "../operation.ts";
import { type Following, lookAtCanary, notReached, progressOf, removeCanary, sendCanary } from "./canary.ts";
import { inspectBrowser, inspectJobs, inspectStore, JOBS_REMEDY, LONGEST_JOB_WAIT_MS } from "./checks.ts";

export { removeCanaryJob } from "./canary.ts";

const findingView = z
  .object({
    check: z.string(),
    outcome: z.enum(OUTCOMES).describe("`unchecked` says that the check could not be made."),
    detail: z.string(),
    remedy: z.string().describe("Empty when there is nothing to do."),
    seconds: z.number().optional().describe("How long a stage of the canary took."),
  })
  .meta({ id: "Finding" });

const isEmbedded = (home: Home): boolean => "inbox" in home;

export const listFindings = onInstallation({
  method: "GET",
  path: "/doctor",
  summary: "Check the installation now, and say how to mend what is wrong",
  needs: "admin",
  input: {},
  output: z.object({ items: z.array(findingView) }),
  async run({ home }) {
    const ofStore = isEmbedded(home) ? [inspectStore(home), inspectBrowser(home.settings)] : [inspectJobs(home)];
    const found = await Promise.all<Finding | Finding[]>([home.inspect?.() ?? [], ...ofStore]);
    return { items: found.flat() };
  },
});

/** The stages note their own times, so a late look changes none of them. */
const LOOK_AGAIN_MS = 5 * SECOND_MS;

export const canaryJob = defineJob<{ id: string; publishedUrl: string }, Following>({
  kind: "canary",
  async *run(home, { input: { id, publishedUrl }, checkpoint }) {
    for (let before = checkpoint ?? (await sendCanary(home, id, publishedUrl)); ; ) {
      const { findings, following } = await lookAtCanary(home, before);
      if (!following) {
        await removeCanary(home, id);
        return { findings };
      }
      before = following;
      yield { checkpoint: following, ...progressOf(following), waitUntilMs: home.clock.nowMs() + LOOK_AGAIN_MS };
    }
  },
});

const ONE_AT_A_TIME = "latest";

const latestCanary = ({ table }: Home): Promise<Job | undefined> =>
  jobs.get(table, { id: keyedJobId(canaryJob, undefined, ONE_AT_A_TIME) });

const isStuck = ({ clock }: Home, { runAt }: Job): boolean =>
  runAt !== undefined && clock.nowMs() - Date.parse(runAt) > LONGEST_JOB_WAIT_MS;

const canaryView = z.object({
  isOffered: z.boolean().describe("Only an installation on AWS has a canary."),
  isUnderWay: z.boolean(),
  job: jobView.optional().describe("The latest of the last week."),
  items: z.array(findingView).describe("One for each stage, once the canary has arrived or stopped."),
});

function findingsOf(home: Home, job: Job): Finding[] {
  if (isStuck(home, job)) return notReached("The canary is followed by a job, and no job is being run.", JOBS_REMEDY);
  if (job.state === "failed") return notReached(`The canary's job failed. ${job.error}`, "Send another.");
  if (job.state === "cancelled") return notReached("The canary was stopped.", "Send another.");
  return (job.result?.findings ?? []) as Finding[];
}

async function viewOf(home: Home): Promise<z.infer<typeof canaryView>> {
  const job = await latestCanary(home);
  const isOffered = !isEmbedded(home);
  if (!job || !isOffered) return { isOffered, isUnderWay: false, items: [] };
  const items = findingsOf(home, job);
  return { isOffered, isUnderWay: isUnderWay(job) && items.length === 0, job: jobViewOf(job), items };
}

const CANARY = { path: "/doctor/canary", needs: "admin", input: {}, output: canaryView } as const;

export const getCanary = onInstallation({
  ...CANARY,
  method: "GET",
  summary: "Show how far the latest canary has got, and how long each stage took",
  run: ({ home }) => viewOf(home),
});

export const startCanary = onInstallation({
  ...CANARY,
  method: "POST",
  status: 202,
  summary: "Send a canary through every stage on AWS, unless one is on its way",
  async run(context) {
    const { home } = context;
    const { publishedUrl } = home.settings;
    if (isEmbedded(home) || !publishedUrl)
      throw new RefusalError("conflict", "Only an installation on AWS has stages to send a canary through.");
    if (!(await viewOf(home)).isUnderWay)
      await startJob(context, canaryJob, { id: newCanaryId(), publishedUrl }, { key: ONE_AT_A_TIME });
    return viewOf(home);
  },
});

export const stopCanary = onInstallation({
  ...CANARY,
  method: "DELETE",
  summary: "Stop the canary that is on its way, and take it away",
  async run({ home }) {
    const job = await latestCanary(home);
    if (job && isUnderWay(job)) {
      await stopJob(home, job.id);
      await removeCanary(home, String(job.input.id));
    }
    return viewOf(home);
  },
});
