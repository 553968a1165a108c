// Early warning of domains that lapse or change hands.

import { z } from "zod";
import { COLLECTION_MADE, listenFor } from "../../../app/events.ts";
import { time } from "../../../app/fields.ts";
import { defineJob, jobView, type Progress, startJob } from "../../../app/jobs/job.ts";
import { latestJob, latestJobView, WHOLE_COLLECTION } from "../../../app/jobs/latest.ts";
import { onCollection, onLink } from "../../../app/operation.ts";
import { keyAfter, pageInput, pageOf, slice } from "../../../app/paging.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../../ports/clock.ts";
import { mapLimited } from "../../../ports/many.ts";
import type { Home } from "../../../settings/home.ts";
import { sum } from "../../../stats/descriptive.ts";
import { type Collection, collections } from "../../../store/records/collection.ts";
import { ServiceBusyError, ServiceError } from "../../../web/contract.ts";
import { serviceSetting } from "../../../web/service.ts";
import { isServiceFault } from "../../archives/index.ts";
import { domains, isStale, loadRegistries, refreshDomain } from "../registrations.ts";
import { domainsNamed, type Survey, surveyDomains } from "../survey.ts";
import { domainsOf, markRegisteredAnew, WARNINGS, warnCollection, warningOf } from "../warnings.ts";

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

async function warn(home: Home, collection: Collection, { atRisk }: Survey): Promise<number> {
  const standings = await domainsNamed(home, collection.id, atRisk);
  for (const standing of standings) await markRegisteredAnew(home, standing);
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
    return { domains: after.names.size, warnings: await warn(home, collection, after), problem };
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

const warned = { warning: z.enum(WARNINGS).optional(), reason: z.string().optional() };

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

/** Sorts after the place of any warning. */
const NO_WARNING = 9;

export const listDomains = onCollection({
  method: "GET",
  path: "/collections/{id}/domains",
  summary: "List a collection's domains, first those that are about to lapse or were registered anew",
  needs: "viewer",
  input: pageInput,
  output: pageOf(
    z.object({
      domain: z.string(),
      links: z.int(),
      state: z
        .enum(["registered", "unregistered", "unknown", "unchecked"])
        .describe("`unknown` means that its registry has no RDAP."),
      registeredAt: time.optional(),
      expiresAt: time.optional(),
      checkedAt: time.optional(),
      ...warned,
    }),
  ).extend({ warnings: z.int(), job: latestJobView }),
  async run(context, input) {
    const { home, collection } = context;
    const job = await latestJob(context, checkDomainsJob, WHOLE_COLLECTION);
    const { names, atRisk } = await surveyDomains(home, collection.id);
    // Those without a warning are listed last and by name, so only a page of them is needed.
    const after = keyAfter(input.cursor) ?? "";
    const safe = [...names].filter((name) => !atRisk.has(name) && `${NO_WARNING} ${name}` > after).sort();
    const wanted = new Set([...atRisk, ...safe.slice(0, input.limit + 1)]);
    const all = await mapLimited(await domainsNamed(home, collection.id, wanted), 16, async (standing) => {
      const { state = "unchecked" as const, registeredAt, expiresAt, checkedAt } = standing.known ?? {};
      const { domain, owners } = standing;
      return {
        domain,
        links: sum(owners.map(({ count }) => count)),
        state,
        registeredAt,
        expiresAt,
        checkedAt,
        ...(await warningOf(home, standing)),
      };
    });
    const keyOf = ({ warning, domain }: (typeof all)[number]): string =>
      `${warning ? WARNINGS.indexOf(warning) : NO_WARNING} ${domain}`;
    return {
      ...slice(
        all.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1)),
        keyOf,
        input,
      ),
      warnings: all.filter(({ warning }) => warning).length,
      job,
    };
  },
});

/** It begins after an hour, by when a new collection has its links. */
export const checkDomainsRegularly = listenFor(COLLECTION_MADE, (context) => {
  const options = { ...CHECK_DOMAINS, startAtMs: context.home.clock.nowMs() + HOUR_MS };
  return startJob(context, checkDomainsJob, { collectionId: context.collection.id }, options);
});
