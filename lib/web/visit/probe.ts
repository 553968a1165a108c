// Asks a site for an address that cannot exist, and remembers its answer for the directory.
import { randomInt } from "node:crypto";
import { hostOf } from "../../page/address.ts";
import type { Exchange } from "../../page/exchange.ts";
import { DAY_MS, HOUR_MS } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import type { Site } from "../hosts.ts";
import { Deferral } from "../pacing/deferral.ts";
import { fetchPage } from "./fetch-page.ts";
import type { VisitSession } from "./session.ts";
import {
  compareWithMadeUp,
  directoryToProbe,
  endingOf,
  type Landing,
  type Likeness,
  likenessOf,
  needsNoProbe,
} from "./soft-404.ts";

const FRESH_MS = { honest: 7 * DAY_MS, soft: DAY_MS, unknown: HOUR_MS } as const;
/** A site that gives a proper 404 in this many directories, and a page in none, is trusted in the rest. */
const HONEST_DIRECTORIES = 3;

type Finding = Readonly<{ found: keyof typeof FRESH_MS; likeness?: Likeness }>;
type Probe = Finding & Readonly<{ host: string; directory: string; untilMs: number }>;

const Probes = recordType<Probe, Pick<Probe, "host" | "directory">>(
  ({ host, directory }) => ({ pk: `h#${host}`, sk: `probe#${directory}` }),
  ({ untilMs }) => ({ ttl: ttlAt(untilMs) }),
);

const digestOf = (directoryUrl: string): string => idFrom(directoryUrl).slice(0, 8);
const madeUpName = (): string => String.fromCharCode(...Array.from({ length: 25 }, () => 97 + randomInt(26)));

async function askMadeUp(session: VisitSession, url: string, ignoreRobots: boolean): Promise<Finding> {
  try {
    const totalMs = session.core.limits.answerMs;
    const { exchange, page } = await fetchPage(session, { url, ignoreRobots }, { totalMs, readErrors: false });
    const { status = 0, finalUrl, challenge } = exchange;
    if (status === 404 || status === 410) return { found: "honest" };
    if (!page || challenge) return { found: "unknown" };
    return { found: "soft", likeness: likenessOf({ url, finalUrl, page }) };
  } catch (error) {
    // A page that stays unchanged is not probed again, so a busy host puts off the whole visit.
    if (error instanceof Deferral && error.deferred.cause !== "busy") return { found: "unknown" };
    throw error;
  }
}

async function currentSite(session: VisitSession, directoryUrl: string): Promise<Partial<Site>> {
  const site = await session.site(directoryUrl);
  return (site.probedUntilMs ?? 0) > session.core.clock.nowMs() ? site : {};
}

async function recall(session: VisitSession, directoryUrl: string, trustSite: boolean): Promise<Finding | undefined> {
  const { table, clock } = session.core;
  const { honest = [], soft } = await currentSite(session, directoryUrl);
  const directory = digestOf(directoryUrl);
  const trusted = trustSite && !soft && honest.length >= HONEST_DIRECTORIES;
  if (trusted || honest.includes(directory)) return { found: "honest" };
  const probe = await Probes.get(table, { host: hostOf(directoryUrl), directory });
  return probe && probe.untilMs > clock.nowMs() ? probe : undefined;
}

/**
 * Stores what a probe found. The first few directories that give a proper 404 are kept in the host's row, so most sites
 * need no other row. A probe for a file is not counted among them.
 */
async function keep(session: VisitSession, directoryUrl: string, finding: Finding, isFile: boolean): Promise<void> {
  const { table, clock } = session.core;
  const site = await currentSite(session, directoryUrl);
  const directory = digestOf(directoryUrl);
  const others = (site.honest ?? []).filter((digest) => digest !== directory);
  const rides = !isFile && finding.found === "honest" && others.length < HONEST_DIRECTORIES;
  await session.noteSite(directoryUrl, {
    honest: rides ? [...others, directory] : others,
    soft: site.soft || finding.found === "soft" || undefined,
    probedUntilMs: site.probedUntilMs ?? clock.nowMs() + FRESH_MS.honest,
  });
  if (rides) return;
  const untilMs = clock.nowMs() + FRESH_MS[finding.found];
  await table.put(Probes.toRow({ ...finding, host: hostOf(directoryUrl), directory, untilMs }));
}

export type Suspect = Omit<Landing, "page"> &
  Readonly<{
    ignoreRobots: boolean;
    isFile: boolean;
    /** The whole page, whatever the resource's focus. */
    page(): Promise<Landing["page"]>;
    /** The page has changed in a way that a change of the site would explain, so an old finding cannot clear it. */
    upset: boolean;
  }>;

export async function probe(session: VisitSession, suspect: Suspect): Promise<Exchange["probe"]> {
  const { url, finalUrl, upset } = suspect;
  const directoryUrl = directoryToProbe(url);
  if (!directoryUrl) return undefined;
  const compare = async ({ likeness }: Finding): Promise<Exchange["probe"]> =>
    likeness && compareWithMadeUp({ url, finalUrl, page: await suspect.page() }, likeness);

  const sentHome = finalUrl !== url && !directoryToProbe(finalUrl);
  const ending = suspect.isFile ? endingOf(url) : "";
  // What a directory answers for a missing picture says nothing of its missing pages, so the two are kept apart.
  const place = directoryUrl + ending;
  const known = await recall(session, place, !sentHome && !suspect.isFile);
  const verdict = known && (await compare(known));
  if (verdict || (known && (!upset || known.found === "unknown"))) return verdict;
  if (needsNoProbe({ url, finalUrl, page: await suspect.page() })) return undefined;
  const finding = await askMadeUp(session, directoryUrl + madeUpName() + ending, suspect.ignoreRobots);
  await keep(session, place, finding, suspect.isFile);
  return compare(finding);
}
