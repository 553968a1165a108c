// Fetches, remembers and obeys each origin's robots.txt.
import { hostOf } from "../../page/address.ts";
import { DAY_MS, MINUTE_MS, SECOND_MS } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { recordType, ttlAt } from "../../ports/records.ts";
import type { Site } from "../hosts.ts";
import { Deferral } from "../pacing/deferral.ts";
import { FetchFailure } from "../wire/transport.ts";
import { follow } from "./follow.ts";
import { type Robots, readRobots, robotsAllow } from "./robots-txt.ts";
import type { VisitSession } from "./session.ts";

const MOST_ROBOTS_BYTES = 512 * 1024;
const ROBOTS_FRESH_MS = DAY_MS;
const UNANSWERED_FRESH_MS = MINUTE_MS;
/** Rules up to this length are stored in the host's row. Longer ones get a row of their own. */
const MOST_INLINE_CHARS = 80;
const LONG_RULES_KEPT_MS = 90 * DAY_MS;

type LongRules = Readonly<{ host: string; site: string; rules: string; keptUntilMs: number }>;

const LongRulesRows = recordType<LongRules, Pick<LongRules, "host" | "site">>(
  ({ host, site }) => ({ pk: `h#${host}`, sk: `robots#${site}` }),
  ({ keptUntilMs }) => ({ ttl: ttlAt(keptUntilMs) }),
);

/** By digest, so that a run of visits to one host reads its rules once. */
const recentRules = new Map<string, string>();
const MOST_RECENT_RULES = 200;

function remember(digest: string, rules: string): void {
  if (recentRules.size >= MOST_RECENT_RULES) recentRules.clear();
  recentRules.set(digest, rules);
}

/** Undefined when their row has expired. */
async function storedRules(session: VisitSession, url: string, site: Site): Promise<string | undefined> {
  if (!site.rulesDigest) return site.rules ?? "";
  const recent = recentRules.get(site.rulesDigest);
  if (recent !== undefined) return recent;
  const row = await LongRulesRows.get(session.core.table, { host: hostOf(url), site: site.id });
  if (row) remember(site.rulesDigest, row.rules);
  return row?.rules;
}

/** Failures that the page's own request would only repeat. */
const HOPELESS = ["dns", "certificate", "private-address"];

/** Undefined when the site would not say. */
async function fetchRobots(session: VisitSession, url: string): Promise<Robots | undefined> {
  const { failure, response, redirects } = await follow(session, new URL("/robots.txt", url).href, {
    totalMs: session.core.limits.answerMs,
    ask: () => ({ maxBytes: MOST_ROBOTS_BYTES, headers: { accept: "text/plain,*/*;q=0.8" } }),
    // A long Retry-After on robots.txt is ignored. A site that is down sends one there too, and the page must still be
    // asked for, or the outage would go unseen.
    heedUpToMs: 5 * SECOND_MS,
  });
  if (failure && redirects === 0 && HOPELESS.includes(failure.kind)) throw failure;
  if (failure) return failure.kind === "redirects" ? readRobots(new Uint8Array()) : undefined;
  const { status, body, cut } = response;
  if (status === 429 || status >= 500) return undefined;
  if (status >= 300) return readRobots(new Uint8Array());
  if (cut && cut !== "size") return undefined;
  // Half a line could forbid far more than the whole one.
  return readRobots(cut ? body.subarray(0, body.lastIndexOf(0x0a) + 1) : body);
}

/** The file may redirect to a host that is closed to us, which says nothing of this one. */
function unlessBusy(error: unknown): undefined {
  if (error instanceof Deferral && error.deferred.cause !== "busy") return undefined;
  throw error;
}

async function store(
  session: VisitSession,
  url: string,
  { rules, crawlDelayMs }: Robots,
  hasRow: boolean,
): Promise<void> {
  const { table, clock } = session.core;
  const site = await session.site(url);
  const rulesDigest = rules.length > MOST_INLINE_CHARS ? idFrom(rules).slice(0, 16) : undefined;
  if (rulesDigest && !(hasRow && rulesDigest === site.rulesDigest)) {
    const keptUntilMs = clock.nowMs() + LONG_RULES_KEPT_MS;
    await table.put(LongRulesRows.toRow({ host: hostOf(url), site: site.id, rules, keptUntilMs }));
    remember(rulesDigest, rules);
  }
  const robotsUntilMs = clock.nowMs() + ROBOTS_FRESH_MS;
  await session.noteSite(url, { robotsUntilMs, rulesDigest, rules: rulesDigest ? undefined : rules || undefined });
  (await session.at(url)).line.note({ crawlDelayMs: crawlDelayMs || undefined });
}

/**
 * RFC 9309 reads a robots.txt that cannot be had as forbidding everything, which would hide every outage from the
 * curator. The last rules that the site gave hold instead.
 */
async function rulesFor(session: VisitSession, url: string): Promise<string> {
  const { clock } = session.core;
  const site = await session.site(url);
  const known = await storedRules(session, url, site);
  if (known !== undefined && (site.robotsUntilMs ?? 0) > clock.nowMs()) return known;
  const robots = await fetchRobots(session, url).catch(unlessBusy);
  if (robots) await store(session, url, robots, known !== undefined);
  else await session.noteSite(url, { robotsUntilMs: clock.nowMs() + UNANSWERED_FRESH_MS });
  return robots?.rules ?? known ?? "";
}

/** Throws a `FetchFailure` if the address is forbidden to us. */
export async function obeyRobots(session: VisitSession, url: string): Promise<void> {
  if (robotsAllow(await rulesFor(session, url), url)) return;
  throw new FetchFailure("robots", `The robots.txt of ${hostOf(url)} asks robots not to fetch this page.`);
}
