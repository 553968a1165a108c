// What may be published about a link: only what readers of a public page that cites it need.
import { isOtherContent } from "../../judge/incident.ts";
import { hasCredential } from "../../page/credentials.ts";
import type { Home } from "../../settings/home.ts";
import { type LinkHistory, type Mending, mendingOf } from "../../store/citations/mending.ts";
import { citationsOf } from "../../store/citations/read.ts";
import type { Citation } from "../../store/records/citation.ts";
import { isOnPublicHost } from "../../web/public.ts";
import { classOfAddress } from "../../web/wire/guard.ts";
import type { ArchivedCopy } from "../archives/index.ts";
import { anchorIn, type NoticeKind, type Rule, webAddress, withoutAnchor } from "./rule.ts";

export type AddressRule = readonly [address: string, rule: Rule];

function noticeOf({ harm, problem }: Mending): NoticeKind | undefined {
  if (harm !== "wrong") return harm;
  return problem && isOtherContent(problem) ? "changed" : undefined;
}

const mayBePublished = (address: string): boolean => webAddress(address) !== undefined && !hasCredential(address);

function ruleFor(
  { cited, url, baseUrl = url }: Citation,
  mending: Mending,
  copy?: ArchivedCopy,
): AddressRule | undefined {
  const from = webAddress(cited, baseUrl) ?? webAddress(cited);
  if (!from || !mayBePublished(from.href)) return undefined;
  const to = mending.newUrl === undefined ? undefined : webAddress(mending.newUrl);
  if (to && mayBePublished(to.href)) {
    // A rule that only carries the anchor over serves every other anchor too.
    const isGeneral = anchorIn(from) !== "" && anchorIn(from) === anchorIn(to);
    return isGeneral ? [withoutAnchor(from), { to: withoutAnchor(to) }] : [from.href, { to: to.href }];
  }
  const notice = noticeOf(mending);
  const archived = copy && mayBePublished(copy.url) && { copy: copy.url, copiedOn: copy.time.slice(0, 10) };
  return notice && [withoutAnchor(from), { notice, ...archived }];
}

/** Whether each host of a citing page is public, for one run of the job. It starts with those that a curator has named. */
export type PublicHosts = Map<string, boolean | Promise<boolean>>;

/**
 * A scan takes any page that asks for no password to be public, even an intranet's. A site on this machine is being
 * tried out, or stands behind a proxy of its own.
 */
async function isOnPublicPage({ web }: Home, { isPublic, url }: Citation, hosts: PublicHosts): Promise<boolean> {
  if (!isPublic || url === undefined) return isPublic === true;
  const host = webAddress(url)?.hostname;
  if (!host) return false;
  if (host === "localhost" || classOfAddress(host) === "loopback") return true;
  const answer = hosts.get(host) ?? isOnPublicHost(web, url);
  hosts.set(host, answer);
  return answer;
}

/** One for each way in which public pages write the link's address, such as behind a proxy or without. */
export async function rulesOf(
  home: Home,
  history: LinkHistory,
  hosts: PublicHosts,
  copy?: ArchivedCopy,
): Promise<AddressRule[]> {
  const rules = new Map<string, Rule>();
  for await (const citation of citationsOf(home.table, history.link)) {
    const mending = mendingOf(history, citation, home.clock.nowMs());
    const rule = mending && ruleFor(citation, mending, copy);
    if (rule && (await isOnPublicPage(home, citation, hosts))) rules.set(...rule);
  }
  return [...rules];
}
