// What may be published about a link: only what readers of a public page that cites it need.
import { isOtherContent } from "../../judge/incident.ts";
import { hasCredential } from "../../page/credentials.ts";
import type { Ports } from "../../ports/ports.ts";
import { type LinkHistory, type Mending, mendingOf } from "../../store/citations/mending.ts";
import { citationsOf } from "../../store/citations/read.ts";
import type { Citation } from "../../store/records/citation.ts";
import type { ArchivedCopy } from "../archives/index.ts";
import { anchorIn, type NoticeKind, type Rule, webAddress, withoutAnchor } from "./rule.ts";

export type AddressRule = readonly [address: string, rule: Rule];

function noticeOf({ harm, problem }: Mending): NoticeKind | undefined {
  if (harm !== "wrong") return harm;
  return problem && isOtherContent(problem) ? "changed" : undefined;
}

const mayBePublished = (address: string): boolean => webAddress(address) !== undefined && !hasCredential(address);

function ruleFor({ cited, url: page }: Citation, mending: Mending, copy?: ArchivedCopy): AddressRule | undefined {
  const from = webAddress(cited, page) ?? webAddress(cited);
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

/** One for each way in which public pages write the link's address, such as behind a proxy or without. */
export async function rulesOf(
  { table, clock }: Ports,
  history: LinkHistory,
  copy?: ArchivedCopy,
): Promise<AddressRule[]> {
  const rules = new Map<string, Rule>();
  for await (const citation of citationsOf(table, history.link)) {
    const mending = citation.isPublic ? mendingOf(history, citation, clock.nowMs()) : undefined;
    const rule = mending && ruleFor(citation, mending, copy);
    if (rule) rules.set(...rule);
  }
  return [...rules];
}
