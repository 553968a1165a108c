// What an administrator sets and sees for the whole installation.
import { z } from "zod";
import { hostOf } from "../page/address.ts";
import { iso } from "../ports/clock.ts";
import { mapLimited } from "../ports/many.ts";
import { batchesOf } from "../store/catalogue/read.ts";
import { allCollections } from "../store/collections.ts";
import { BACKLOGS_PK, backlogs } from "../store/records/due.ts";
import { makeDue } from "../store/schedule.ts";
import { markUnvisited } from "../store/unvisited.ts";
import { hostTerms, listHostRules as storedHostRules, setHostRule as storeHostRule } from "../web/host-rules.ts";
import { time } from "./fields.ts";
import { defineJob, startJob } from "./jobs/job.ts";
import { runJobBriefly } from "./jobs/run.ts";
import { onInstallation } from "./operation.ts";
import { pageInput, pageOf, slice } from "./paging.ts";

const hostRule = z.object({
  host: z.string().max(300).describe("The rule also covers its subdomains."),
  leaveAlone: z.boolean().optional(),
  dailyBudget: z.int().min(1).optional().describe("The most visits in a day."),
  statusOnly: z.boolean().optional(),
  keepNoCopies: z.boolean().optional(),
});

export const listHostRules = onInstallation({
  method: "GET",
  path: "/host-rules",
  summary: "List the rules for hosts",
  needs: "viewer",
  input: pageInput,
  output: pageOf(hostRule),
  run: async ({ home }, input) => slice(await storedHostRules(home.table), ({ host }) => host, input),
});

/** Shows a host's links as unchecked if it is to be left alone, and otherwise has those that were so shown visited. */
export const applyHostRuleJob = defineJob<{ host: string }, { collectionId: string; after: string }>({
  kind: "apply-host-rule",
  async *run(home, { input: { host }, checkpoint = { collectionId: "", after: "" } }) {
    const { table, clock } = home;
    const collectionIds = (await allCollections(table)).map(({ id }) => id).sort();
    for (const collectionId of collectionIds.filter((id) => id >= checkpoint.collectionId)) {
      const after = collectionId === checkpoint.collectionId ? checkpoint.after : "";
      for await (const { some, last } of batchesOf(home, collectionId, 500, { q: host, after })) {
        const covered = some.filter(({ url, paused }) => !paused && `.${hostOf(url)}`.endsWith(`.${host}`));
        await mapLimited(covered, 25, async ({ id, url, standing }) => {
          const { leaveAlone } = await hostTerms(table, hostOf(url), clock.nowMs());
          if (leaveAlone) await markUnvisited(home, id, "disallowed");
          else if (standing?.condition === "disallowed") await makeDue(home, [id]);
        });
        yield { checkpoint: { collectionId, after: last } };
      }
    }
    return undefined;
  },
});

export const setHostRule = onInstallation({
  method: "PUT",
  path: "/host-rules/{host}",
  summary: "Replace a host's rule. One with no terms removes it",
  needs: "admin",
  input: hostRule.shape,
  output: hostRule,
  async run(context, wanted) {
    const rule = await storeHostRule(context.home.table, wanted);
    // It is not handed to another worker at once, since that one may still hold the old rules.
    const job = await startJob(
      { ...context, wakeJobs: undefined },
      applyHostRuleJob,
      { host: rule.host },
      { key: rule.host },
    );
    await runJobBriefly(context.home, job);
    return rule;
  },
});

export const listBacklogs = onInstallation({
  method: "GET",
  path: "/backlogs",
  summary: "List the hosts whose visits are waiting for slots",
  needs: "viewer",
  input: pageInput,
  output: pageOf(
    z.object({
      host: z.string(),
      until: time,
      oversubscribed: z.boolean().describe("Its links wait longer than their interval."),
    }),
  ),
  async run({ home }, { limit, cursor }) {
    const page = await backlogs.query(home.table, { pk: BACKLOGS_PK, limit, cursor });
    const current = page.items.filter(({ until }) => until > iso(home.clock.nowMs()));
    return {
      items: current.map(({ host, until, oversubscribed = false }) => ({ host, until, oversubscribed })),
      cursor: page.cursor,
    };
  },
});

export const redriveQueue = onInstallation({
  method: "POST",
  path: "/queue/redrive",
  summary: "Try again the visits that failed too often",
  needs: "admin",
  input: {},
  output: z.object({ messages: z.int() }),
  run: async ({ home }) => ({ messages: await home.queue.redrive() }),
});
