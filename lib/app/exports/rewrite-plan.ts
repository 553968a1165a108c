// Works out which links a pattern would rewrite, and to what.
import { readAddress } from "../../formats/links/address.ts";
import { anchorOf, hasProxy, isPermalink, proxyOf } from "../../formats/links/readdress.ts";
import type { RewriteRule } from "../../formats/links/rewrite.ts";
import { isMasked, masked, withCredentialsOf } from "../../page/credentials.ts";
import { MERGED, objectionToMerging } from "../../pipeline/curation/merging.ts";
import { SCRATCH } from "../../ports/blobs.ts";
import { SECOND_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { batches as inBatches, mapLimited } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Table } from "../../ports/table.ts";
import { batchesOf, linksOf } from "../../store/catalogue/read.ts";
import { citationsOf } from "../../store/citations/read.ts";
import { newAddressFor } from "../../store/citations/state.ts";
import { LINK_LIMITS } from "../../store/links.ts";
import { findByUrls } from "../../store/memberships.ts";
import { packJson, unpackJson } from "../../store/packing.ts";
import { type Link, linkRecords } from "../../store/records/link.ts";
import { refuseIfTooMany, type Target } from "../batches/record.ts";
import type { Progress } from "../jobs/job.ts";

export type RewriteRow = Readonly<{
  id: string;
  url: string;
  newUrl: string;
  /** The fragment that the pattern gave the new address. */
  anchor?: string;
  outcome: "rewritten" | "skipped";
  reason?: string;
  /** Why the new address should be opened by eye, or that the link is merged. */
  warning?: string;
}>;

export type PlannedRow = RewriteRow & Pick<Target, "proxies">;

type Rewriter = (url: string) => string | undefined;

const MATCHED_AT_A_TIME = 20_000;
/** For that many addresses. */
const MOST_MATCHING_MS = 20 * SECOND_MS;
const KEEPS_CREDENTIAL =
  "A credential is not moved to another server or parameter. Give the link its whole new address.";
const REWRITTEN_ALREADY = "This pattern has rewritten the link already.";
const HOLDER_MOVES = "The link that has the new address matches the pattern too. Replace this one by itself.";

export const rewriterFor = async (rule: RewriteRule): Promise<Rewriter> =>
  (await import("../../formats/links/rewrite.ts")).rewriterFor(rule);

function objectionTo(url: string, newUrl: string, holder: Link | undefined): string | undefined {
  if (newUrl.length > LINK_LIMITS.urlChars) return "The new address is too long.";
  if (isPermalink(url) && !isPermalink(newUrl)) return "A permalink is not swapped for an ordinary address.";
  return holder && objectionToMerging(holder);
}

async function planAddresses(ports: Ports, collectionId: string, rule: RewriteRule): Promise<PlannedRow[]> {
  const rewrite = await rewriterFor(rule);
  const rows: PlannedRow[] = [];
  const [taken, left] = [new Set<string>(), new Set<string>()];
  for await (const entries of inBatches(linksOf(ports, collectionId), MATCHED_AT_A_TIME)) {
    const deadlineMs = ports.clock.nowMs() + MOST_MATCHING_MS;
    const matched = entries.flatMap(({ id, url }) => {
      if (ports.clock.nowMs() > deadlineMs)
        throw new RefusalError("too-large", "The pattern is too slow. Make it simpler.");
      // The pattern sees only what is shown, so that it can neither test a credential nor move one into plain sight.
      const rewritten = rewrite(masked(url));
      if (rewritten === undefined) return [];
      const { cited, url: shown, problem } = readAddress(rewritten);
      const whole = shown && withCredentialsOf(url, shown);
      const newUrl = whole ?? shown ?? cited;
      const row = { id, url, newUrl, anchor: anchorOf(rewritten) };
      return newUrl === url ? [] : { ...row, problem: problem ?? (whole ? undefined : KEEPS_CREDENTIAL) };
    });
    const holderIds = await findByUrls(
      ports.table,
      collectionId,
      matched.map(({ newUrl }) => newUrl),
    );
    const held = await linkRecords.getMany(
      ports.table,
      [...new Set(holderIds)].flatMap((id) => (id ? { id } : [])),
    );
    const holders = new Map(held.map((link) => [link?.url, link]));
    const links = await linkRecords.getMany(ports.table, matched);
    for (const [i, { problem, ...row }] of matched.entries()) {
      const { url, newUrl } = row;
      // A pattern may match its own result, as when it puts /docs/en/ in place of /docs/.
      const former = links[i]?.formerUrls?.at(-1);
      const isResult = former !== undefined && readAddress(rewrite(masked(former)) ?? "").url === masked(url);
      const [mergedInto, holder] = [links[i]?.mergedInto, holders.get(newUrl)];
      const earlier = mergedInto ? `The link is merged into ${mergedInto.url} already.` : isResult && REWRITTEN_ALREADY;
      const reason = earlier || (problem ?? objectionTo(url, newUrl, holder));
      const warning = !reason && (holder || taken.has(newUrl)) ? MERGED : undefined;
      if (!reason) {
        taken.add(newUrl);
        left.add(url);
      }
      refuseIfTooMany(rows.push({ ...row, outcome: reason ? "skipped" : "rewritten", reason, warning }));
    }
  }
  // A merged link follows the one that it was merged into, so it would be rewritten twice.
  return rows.map((row) =>
    !row.reason && left.has(row.newUrl)
      ? { ...row, outcome: "skipped", reason: HOLDER_MOVES, warning: undefined }
      : row,
  );
}

const NOT_ONLY_THE_PROXY =
  "The result is not the same page behind a proxy that linkdrift knows. Change the proxy and the page in two rewrites.";
const CITATIONS_OF_LINKS_AT_A_TIME = 5000;

/** A proxy is no part of a link's own address, so the pattern is tried on what its citations should now read. */
async function proxyRowsOf(table: Table, link: Link, rewrite: Rewriter): Promise<PlannedRow[]> {
  const changes = new Map<string, string>();
  let row: PlannedRow | undefined;
  for await (const citation of citationsOf(table, link)) {
    const url = newAddressFor(link, citation) ?? citation.cited;
    const newUrl = hasProxy(url) ? rewrite(masked(url)) : undefined;
    if (newUrl === undefined || proxyOf(newUrl) === proxyOf(masked(url))) continue;
    const isSamePage = readAddress(newUrl).url === readAddress(masked(url)).url;
    const reason = isSamePage ? (isMasked(proxyOf(newUrl)) ? KEEPS_CREDENTIAL : undefined) : NOT_ONLY_THE_PROXY;
    if (!reason) changes.set(proxyOf(url), proxyOf(newUrl));
    if (!row || (row.reason && !reason))
      row = { id: link.id, url, newUrl, outcome: reason ? "skipped" : "rewritten", reason };
  }
  return row ? [{ ...row, proxies: [...changes].map(([from, to]) => ({ from, to })) }] : [];
}

/** Reading every citation takes far longer than reading the addresses, so it is left out where it could hardly match. */
const mayBeAboutProxy = ({ find }: RewriteRule, matched: readonly PlannedRow[]): boolean =>
  matched.length === 0 || /prox|ezp|ezaccess|athens|oclc|login|url=/i.test(find);

export const planKey = (jobId: string): string => `${SCRATCH}rewrites/${jobId}`;

/** The plan is made once and stored. If it were made again after a crash, the pattern could rewrite its own results. */
export async function* keptPlan(
  ports: Ports,
  jobId: string,
  collectionId: string,
  rule: RewriteRule,
): AsyncGenerator<Progress<never>, PlannedRow[]> {
  const { blobs, table } = ports;
  const [key, draftKey] = [planKey(jobId), `${SCRATCH}rewrite-drafts/${jobId}`];
  const kept = await blobs.get(key);
  if (kept) return unpackJson(kept);
  const draft = await blobs.get(draftKey);
  const { rows, after } = draft
    ? await unpackJson<{ rows: PlannedRow[]; after: string }>(draft)
    : { rows: await planAddresses(ports, collectionId, rule), after: undefined };
  if (draft || mayBeAboutProxy(rule, rows)) {
    const [rewrite, planned] = [await rewriterFor(rule), new Set(rows.map(({ id }) => id))];
    for await (const { some, last, progress } of batchesOf(ports, collectionId, CITATIONS_OF_LINKS_AT_A_TIME, {
      after,
    })) {
      const links = await linkRecords.getMany(
        table,
        some.filter(({ id }) => !planned.has(id)),
      );
      const found = await mapLimited(links, 50, async (link) => (link ? proxyRowsOf(table, link, rewrite) : []));
      refuseIfTooMany(rows.push(...found.flat()));
      await blobs.put(draftKey, await packJson({ rows, after: last }));
      yield { ...progress, note: "Looking through the citations for a proxy that matches" };
    }
  }
  await blobs.put(key, await packJson(rows));
  await blobs.deleteMany([draftKey]);
  return rows;
}
