// Early warning of domains that lapse or change hands.

import { z } from "zod";
import { COLLECTION_MADE, listenFor } from "../../../app/events.ts";
import { time } from "../../../app/fields.ts";
import { defineJob, jobView, type Progress, startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { onCollection, onLink } from "../../../app/operation.ts";
import { keyAfter, pageInput, pageOf, slice } from "../../../app/paging.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../../ports/clock.ts";
import type { Home } from "../../../settings/home.ts";
import { type Collection, collections } from "../../../store/records/collection.ts";
import { ServiceBusyError, ServiceError } from "../../../web/contract.ts";
import { serviceSetting } from "../../../web/service.ts";
import { isServiceFault } from "../../archives/index.ts";
import { domains, isStale, loadRegistries, refreshDomain } from "../registrations.ts";
import { domainsNamed, type Survey, surveyDomains } from "../survey.ts";
import { domainsOf, markRegisteredAnew, warnCollection, warningOf } from "../warnings.ts";
import { domainsAfter, domainView, isLarge, keyOf, storeListing, warned } from "./listing.ts";

const CHECK_DOMAINS = { key: WHOLE_COLLECTION, everyMs: DAY_MS } as const;

/** Registries allow few requests a minute, so a large collection is asked about over several days. */
const MOST_ASKING_MS = 5 * MINUTE_MS;

type Asking = Readonly<{ begun: true }>;

/** One registry's failure stops no other. */
async function* askRegistries(
  home: Home,
  { stale, staleCount }: Survey,
): AsyncGenerator<Progress<Asking>, string | undefined> {
  const endMs = home.clock.nowMs() + MOST_ASKING_MS;
  const registries = await loadRegistries(home);
  const busyEndings = new Set<string>();
  let problem: string | undefined;
  for (const [done, standing] of stale.entries()) {
    if (home.clock.nowMs() >= endMs) return `${Math.max(1, staleCount - done)} domains are left for the next check.`;
    const { domain } = standing;
    // Another collection's job may have asked meanwhile.
    if (!isStale(await domains.get(home.table, { domain }), home.clock.nowMs(), standing.troubledSince)) continue;
    const ending = domain.slice(domain.indexOf("."));
    try {
      if (!busyEndings.has(ending)) await refreshDomain(home, registries, domain);
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      if (error instanceof ServiceBusyError) busyEndings.add(ending);
      problem = error.message;
    }
    yield { checkpoint: { begun: true }, done: done + 1, total: stale.length };
  }
  return problem;
}

async function warn(home: Home, collection: Collection, survey: Survey): Promise<number> {
  const standings = await domainsNamed(home, collection.id, survey.atRisk);
  for (const standing of standings) await markRegisteredAnew(home, standing);
  if (await isLarge(home, collection.id)) await storeListing(home, collection.id, survey, standings);
  return warnCollection(home, collection, standings);
}

export const checkDomainsJob = defineJob<{ collectionId: string }, Asking>({
  kind: "check-domains",
  async *run(home, { input: { collectionId }, checkpoint }) {
    const collection = await collections.get(home.table, { id: collectionId });
    if (!collection || collection.paused) return undefined;
    const before = await surveyDomains(home, collectionId);
    // A check that a daily `run` breaks off may take weeks to end, and what it has learnt must not wait for that.
    if (checkpoint) await warn(home, collection, before);
    let problem: string | undefined;
    try {
      if (before.staleCount > 0) problem = yield* askRegistries(home, before);
    } catch (error) {
      if (!isServiceFault(error)) throw error;
      problem = error.message;
    }
    const after = await surveyDomains(home, collectionId);
    return { domains: after.linkCounts.size, warnings: await warn(home, collection, after), problem };
  },
});

export const checkDomains = onCollection({
  method: "POST",
  path: "/collections/{id}/domains",
  summary: "Ask the registries now about those of a collection's domains that were not checked lately",
  status: 202,
  needs: "curator",
  input: {},
  output: jobView,
  async run(context) {
    serviceSetting(context.home.web, "rdapUrl");
    return startJob(context, checkDomainsJob, { collectionId: context.collection.id }, CHECK_DOMAINS);
  },
});

export const getDomainWarning = onLink({
  method: "GET",
  path: "/resources/{id}/domain-warning",
  summary: "Show whether a link's domain is about to lapse or was registered anew",
  needs: "viewer",
  input: {},
  output: z.object(warned),
  async run({ home, link }) {
    const [standing] = await domainsOf(home, [link]);
    return (standing && (await warningOf(home, standing))) ?? {};
  },
});

export const listDomains = onCollection({
  method: "GET",
  path: "/collections/{id}/domains",
  summary: "List a collection's domains, first those that are about to lapse or were registered anew",
  needs: "viewer",
  input: pageInput,
  output: pageOf(domainView).extend({
    warnings: z.int(),
    listedAt: time.optional().describe("In a large collection, when a check made this list."),
    isPending: z.boolean().optional().describe("A large collection has no list until a check has made one."),
    job: latestJobView,
  }),
  async run(context, { limit, cursor }) {
    const { home, collection } = context;
    const job = await latestJob(context, checkDomainsJob, WHOLE_COLLECTION);
    const { found, ...heading } = await domainsAfter(home, collection.id, keyAfter(cursor) ?? "", limit + 1);
    return { ...slice(found, keyOf, { limit }), ...heading, job };
  },
});

/** It begins after an hour, by when a new collection has its links. */
export const checkDomainsRegularly = listenFor(COLLECTION_MADE, (context) => {
  const options = { ...CHECK_DOMAINS, startAtMs: context.home.clock.nowMs() + HOUR_MS };
  return startJob(context, checkDomainsJob, { collectionId: context.collection.id }, options);
});
