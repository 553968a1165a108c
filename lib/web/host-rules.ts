// What an administrator has asked us to do, or not to do, on a host.
import { hostOf } from "../page/address.ts";
import { parseUrl } from "../page/url.ts";
import { SECOND_MS } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import { collect } from "../ports/many.ts";
import { recordType } from "../ports/records.ts";
import type { Table } from "../ports/table.ts";

export type HostTerms = Readonly<{
  leaveAlone?: boolean;
  /** Visits in a UTC day, counted for each host that the rule covers. */
  dailyBudget?: number;
  statusOnly?: boolean;
  keepNoCopies?: boolean;
}>;

/** Covers `host` and its subdomains. Where several rules cover a host, the most specific one holds. */
export type HostRule = HostTerms & Readonly<{ host: string }>;

/** Every worker reads the whole list, which at this length is still one query. */
const MOST_HOST_RULES = 2000;
export const MOST_HOST_CHARS = 253;
const RULES_CACHE_MS = 30 * SECOND_MS;
const RULES_PK = "host-rules";

const HostRules = recordType<HostRule, Pick<HostRule, "host">>(({ host }) => ({ pk: RULES_PK, sk: host }));

const cached = new WeakMap<Table, Readonly<{ readAtMs: number; rules: Promise<Map<string, HostRule>> }>>();

/** Takes a host as people write it: in any case, with `*.` in front, or as a whole address. */
export function readHost(written: string): string {
  const bare = written.trim().replace(/^\*?\./, "");
  const url = parseUrl(bare.includes("://") ? bare : `http://${bare}`);
  const host = url ? hostOf(url.href) : "";
  if (host.length <= MOST_HOST_CHARS && /^([\w-]+(\.[\w-]+)*|\[[\da-f:]+\])$/.test(host)) return host;
  throw new RefusalError("invalid", `"${written.slice(0, 80)}" is not a host. Give a name such as example.org.`);
}

export const listHostRules = (table: Table): Promise<HostRule[]> => collect(HostRules.all(table, { pk: RULES_PK }));

/** Replaces the host's rule, and answers with it as stored. A rule that asks for nothing is removed. */
export async function setHostRule(table: Table, wanted: HostRule): Promise<HostRule> {
  const { dailyBudget } = wanted;
  if (dailyBudget !== undefined && !(Number.isSafeInteger(dailyBudget) && dailyBudget >= 1)) {
    throw new RefusalError("invalid", "A daily budget is a whole number from 1. For no visits, leave the host alone.");
  }
  const terms: HostTerms = {
    ...(wanted.leaveAlone && { leaveAlone: true }),
    ...(dailyBudget !== undefined && { dailyBudget }),
    ...(wanted.statusOnly && { statusOnly: true }),
    ...(wanted.keepNoCopies && { keepNoCopies: true }),
  };
  const rule = { host: readHost(wanted.host), ...terms };
  if (Object.keys(terms).length === 0) {
    await table.delete(HostRules.key(rule));
  } else {
    const others = (await listHostRules(table)).filter(({ host }) => host !== rule.host);
    if (others.length >= MOST_HOST_RULES) {
      throw new RefusalError("too-many", `At most ${MOST_HOST_RULES} hosts can have rules. Remove one first.`);
    }
    await table.put(HostRules.toRow(rule));
  }
  cached.delete(table);
  return rule;
}

function rulesByHost(table: Table, nowMs: number): Promise<Map<string, HostRule>> {
  const known = cached.get(table);
  if (known && Math.abs(nowMs - known.readAtMs) < RULES_CACHE_MS) return known.rules;
  const rules = listHostRules(table).then((all) => new Map(all.map((rule) => [rule.host, rule])));
  cached.set(table, { readAtMs: nowMs, rules });
  rules.catch(() => cached.delete(table));
  return rules;
}

/** The terms that hold for a host. A change made by another process shows within `RULES_CACHE_MS`. */
export async function hostTerms(table: Table, host: string, nowMs: number): Promise<HostTerms> {
  const rules = await rulesByHost(table, nowMs);
  for (let name = host; rules.size > 0; name = name.slice(name.indexOf(".") + 1)) {
    const rule = rules.get(name);
    if (rule) return rule;
    if (!name.includes(".")) break;
  }
  return {};
}
