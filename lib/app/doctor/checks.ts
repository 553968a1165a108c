// The doctor's checks of what the store shows, and of the browser.
import { duePages } from "../../pipeline/due.ts";
import { findRollback, lastRunAt } from "../../pipeline/embedded/timekeeping.ts";
import { HOUR_MS, iso, MINUTE_MS, spelledOut } from "../../ports/clock.ts";
import { type Finding, fail, finding, pass, type Result, warn } from "../../ports/findings.ts";
import type { Ports } from "../../ports/ports.ts";
import { FORMAT } from "../../ports/records.ts";
import type { Settings } from "../../settings/settings.ts";
import { counted } from "../../stats/figures.ts";
import { allCollections } from "../../store/collections.ts";
import { chromiumOnPath, whyNotStarted } from "../../web/browser/find.ts";
import { runnableJobs } from "../jobs/record.ts";

/** This code is younger, so a clock that says less has been reset. */
const EARLIEST_MS = Date.parse("2026-01-01T00:00Z");
/** A daily `run` from cron leaves a link waiting for up to a day. */
const LONGEST_WAIT_MS = 25 * HOUR_MS;
/** The function that runs jobs starts every minute, and takes new ones for five. */
export const LONGEST_JOB_WAIT_MS = 10 * MINUTE_MS;

const MEND_THE_STORE = "Mend the store, and check again.";

async function checkStore({ table }: Ports): Promise<Result> {
  return pass(
    `The store opens, in format ${FORMAT}, with ${counted((await allCollections(table)).length, "collection")}.`,
  );
}

async function checkTime(ports: Ports): Promise<Result> {
  const nowMs = ports.clock.nowMs();
  const says = `The clock says ${spelledOut(iso(nowMs))}`;
  if (nowMs < EARLIEST_MS) return fail(`${says}, which is before this linkdrift was made.`, "Set the clock.");
  const rollback = await findRollback(ports);
  if (!rollback) return pass(`${says}, which is not behind any time in the store.`);
  return fail(
    `${says}, but linkdrift has already run at ${spelledOut(rollback.latest)}.`,
    'Set the clock or, if it is right, run "linkdrift run --trust-clock".',
  );
}

async function checkSchedule({ table, clock }: Ports): Promise<Result> {
  const nowMs = clock.nowMs();
  const remedy = 'Keep "linkdrift serve" running, or have cron start "linkdrift run" at least daily.';
  const ranAt = await lastRunAt(table);
  const detail = ranAt ? `The schedule last ran at ${spelledOut(ranAt)}.` : "Nothing has run the schedule yet.";
  const { value: overdue } = await duePages(table, nowMs - LONGEST_WAIT_MS).next();
  if (overdue) return fail(`${detail} A visit has been due since ${spelledOut(overdue[0].dueAt)}.`, remedy);
  if (ranAt && nowMs - Date.parse(ranAt) < LONGEST_WAIT_MS) return pass(detail);
  return (await allCollections(table)).length > 0 ? warn(detail, remedy) : pass("There is nothing to visit yet.");
}

export const inspectStore = (ports: Ports): Promise<Finding[]> =>
  Promise.all([
    finding("store", MEND_THE_STORE, () => checkStore(ports)),
    finding("clock", MEND_THE_STORE, () => checkTime(ports)),
    finding("schedule", MEND_THE_STORE, () => checkSchedule(ports)),
  ]);

async function checkBrowser({ browser }: Settings): Promise<Result> {
  const without = "so a page that needs its scripts is not judged.";
  if (browser === "off") return warn(`The browser is switched off, ${without}`, "To use one, unset LINKDRIFT_BROWSER.");
  const where = browser ?? chromiumOnPath();
  if (!where) return warn(`There is no Chromium on the path, ${without}`, "Install it, or set LINKDRIFT_BROWSER.");
  const { Driver } = await import("../../web/browser/driver.ts");
  try {
    await (await Driver.open(where)).close();
    return pass("The browser starts.");
  } catch (error) {
    return fail(
      `The browser could not be started (${whyNotStarted(error)}).`,
      'Mend LINKDRIFT_BROWSER, or set it to "off".',
    );
  }
}

export const inspectBrowser = (settings: Settings): Promise<Finding> =>
  finding("browser", "Check LINKDRIFT_BROWSER.", () => checkBrowser(settings), MINUTE_MS + MINUTE_MS / 2);

export const JOBS_REMEDY =
  "Check that the rule of the function jobs is enabled in EventBridge. Read the log group <stack>-LinkdriftJobsLogs.";

/** On AWS, jobs have a function and a schedule of their own, which the canary does not pass. */
export const inspectJobs = ({ table, clock }: Ports): Promise<Finding> =>
  finding("jobs", "Check that you may query the table.", async () => {
    const [job] = await runnableJobs(table, clock.nowMs() - LONGEST_JOB_WAIT_MS, 1);
    return job?.runAt
      ? fail(`A job of the kind ${job.kind} has waited since ${spelledOut(job.runAt)}.`, JOBS_REMEDY)
      : pass("No job is overdue.");
  });
