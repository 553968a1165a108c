// A link's visits as WARC records. docs/curators/evidence.md says what stands for each kind of visit.
import {
  DESCRIBES_TRANSFER,
  digestOf,
  type Fields,
  httpHead,
  newRecordId,
  PROFILES,
  record,
} from "../../../formats/warc/write.ts";
import { masked } from "../../../page/credentials.ts";
import type { StoredAnswer } from "../../../page/served.ts";
import { type Iso, iso, spelledOut } from "../../../ports/clock.ts";
import { collect } from "../../../ports/many.ts";
import type { Ports } from "../../../ports/ports.ts";
import { publicIdOf, type Visit, visits, visitsOf } from "../../../store/records/visit.ts";
import { copyKey } from "../../../store/snapshots.ts";
import {
  type Fingerprinted,
  KINSHIPS,
  type Kinship,
  kinshipOf,
  loadOriginal,
  type Original,
  whyNoCopy,
} from "../originals.ts";
import { loadPicture } from "../pictures.ts";
import type { Indexed, ListedPage } from "./lists.ts";

/** `indexed` is what a replay may show, and `page` what its list of pages offers. */
export type Written = Readonly<{ bytes: Buffer; indexed?: Indexed; page?: ListedPage }>;

/** The visits with these due times, and all those that were made from `since` to `until`. */
export type Selection = Readonly<{ dueAts: readonly Iso[]; since?: Iso; until?: Iso }>;

const RESPONSE_TYPE = "application/http; msgtype=response";
const REVISIT_PROFILES = { ...PROFILES, "same-status": "urn:linkdrift:revisit:same-status" };

const targetOf = (url: string): string => url.replace(/#.*/, "");
const mimeOf = ({ headers }: StoredAnswer): string => headers["content-type"]?.split(";")[0]?.trim() || "unk";
const placed = (url: string, timeMs: number): Fields => ({ "WARC-Target-URI": url, "WARC-Date": iso(timeMs) });

/** Bodies are stored with their encodings undone, so the headers that describe those are renamed, and the length is that of the record's body. */
function headersFor({ headers }: StoredAnswer, body: Uint8Array): Fields {
  const length = String(body.length);
  const entries = Object.entries(headers).map(([name, value]) => {
    const isTrue = !DESCRIBES_TRANSFER.test(name) || (name === "content-length" && value === length);
    return [isTrue ? name : `x-archive-orig-${name}`, value];
  });
  return { ...Object.fromEntries(entries), "content-length": length };
}

function responseOf(answer: StoredAnswer, body: Uint8Array, isExact: boolean, more: Fields): Written {
  const { timeMs, status } = answer;
  const [url, digest] = [targetOf(answer.url), isExact ? digestOf(body) : undefined];
  const fields = { ...placed(url, timeMs), "WARC-Payload-Digest": digest, "Content-Type": RESPONSE_TYPE, ...more };
  const block = Buffer.concat([httpHead(status, headersFor(answer, body), "latin1"), body]);
  return {
    bytes: record({ "WARC-Type": "response", ...fields }, block),
    indexed: { url, timeMs, status, digest, mime: mimeOf(answer) },
  };
}

/** A resource record holds content without claiming that it was a server's response. */
function resourceOf(url: string, timeMs: number, type: string, body: Uint8Array, more: Fields = {}): Written {
  return {
    bytes: record({ "WARC-Type": "resource", ...placed(url, timeMs), "Content-Type": type, ...more }, body),
    indexed: { url, timeMs, status: 200, mime: type.replace(/;.*/, "") },
  };
}

function* recordsOfOriginal({ onward, page, caveats }: Original, id: string): Generator<Written> {
  for (const answer of onward) {
    const isKept = answer.body !== undefined;
    const body = Buffer.from(answer.body ?? "", "base64");
    const written = responseOf(answer, body, isKept, { "WARC-Truncated": isKept ? undefined : "unspecified" });
    // A drawn page has the address and time of the answer that it was drawn from, and a replay should show the former.
    yield page?.fidelity === "drawn" && answer === onward.at(-1) ? { bytes: written.bytes } : written;
  }
  if (!page) return;
  const { answer, body, fidelity } = page;
  const more = {
    "WARC-Record-ID": id,
    "WARC-Truncated": fidelity === "cut-off" ? "length" : undefined,
    "Linkdrift-Note": caveats.join(" ") || undefined,
  };
  const type = answer.headers["content-type"] ?? "application/octet-stream";
  yield fidelity === "drawn" || fidelity === "unattributed"
    ? resourceOf(targetOf(answer.url), answer.timeMs, type, body, more)
    : responseOf(answer, body, fidelity === "served", more);
}

/** What later visits need to know of a copy that has been written. */
type Reference = Fingerprinted & Readonly<{ caveats: readonly string[]; to?: Fields }>;

/** It has no block, since the headers of such a visit are not kept. */
function revisitOf(visit: Visit, kinship: Exclude<Kinship, "fetched">, { sha256, to }: Reference): Written {
  const { finalUrl, status } = masked(visit.exchange);
  const [url, timeMs] = [targetOf(finalUrl), Date.parse(visit.time)];
  const digest = kinship === "identical" ? `sha256:${sha256}` : undefined;
  const fields = { ...placed(url, timeMs), "WARC-Profile": REVISIT_PROFILES[kinship], "WARC-Payload-Digest": digest };
  return {
    bytes: record({ "WARC-Type": "revisit", ...fields, ...to }, Buffer.of()),
    indexed: { url, timeMs, status, digest, mime: "warc/revisit" },
  };
}

/** linkdrift's own account of a visit. */
function metadataOf(visit: Visit, notes: readonly string[], reference?: Reference): Written {
  const { exchange, judged, assessment, time, bodyHash, rendered, archive } = visit;
  const { url, finalUrl, status, redirects, failure } = exchange;
  const { condition, reasons } = judged ?? assessment;
  const account = masked({
    ...{ visit: publicIdOf(visit), time, url, finalUrl, status, redirects, failure, archive },
    ...{ condition, verdict: judged?.verdict, reasons },
    bodySha256Start: rendered || exchange.notModified || exchange.warnings ? undefined : bodyHash,
    copySha256: reference?.sha256,
    notes,
  });
  const fields = { ...placed(targetOf(account.url), Date.parse(time)), "Content-Type": "application/json" };
  const refersTo = reference?.to?.["WARC-Refers-To"];
  const block = Buffer.from(JSON.stringify(account));
  return { bytes: record({ "WARC-Type": "metadata", ...fields, "WARC-Refers-To": refersTo }, block) };
}

/** A replay has no way to show that nothing came, so a note in our own name stands in its list of pages. */
function noteOf(visit: Visit): Written {
  const { url, status, failure } = masked(visit.exchange);
  const [address, timeMs] = [`urn:linkdrift:visit:${publicIdOf(visit)}`, Date.parse(visit.time)];
  const answered = status === undefined ? "" : ` The status was ${status}.`;
  const text = `This note is by linkdrift, and is not a server's answer.\n\nIt asked for ${url} at ${visit.time}.${answered}\n${whyNoCopy(visit)}\n`;
  const title = `${failure ? "No page came" : "No copy is kept"}: ${url}`;
  return {
    ...resourceOf(address, timeMs, "text/plain; charset=utf-8", Buffer.from(text)),
    page: { url: address, timeMs, title },
  };
}

async function* recordsOfCopy(ports: Ports, visit: Visit, original: Original): AsyncGenerator<Written, Reference> {
  const { onward, page, fetchedBy, caveats } = original;
  const id = newRecordId();
  const start = onward[0] ?? page?.answer;
  const status = page && page.answer.status >= 300 ? `HTTP ${page.answer.status}: ` : "";
  let listed = page &&
    start && { url: targetOf(start.url), timeMs: start.timeMs, title: status + masked(visit.title ?? start.url) };
  for (const written of recordsOfOriginal(original, id)) {
    yield { ...written, page: listed };
    listed = undefined;
  }
  if (!page) return { fetchedBy, caveats };
  const url = targetOf(page.answer.url);
  const picture = await loadPicture(ports.blobs, visit);
  // Webrecorder's tools give a screenshot such an address.
  if (picture)
    yield resourceOf(
      `urn:fullPage:${url}`,
      Date.parse(picture.takenAt),
      "image/jpeg",
      Buffer.from(picture.jpeg, "base64"),
    );
  const to = { "WARC-Refers-To": id, "WARC-Refers-To-Target-URI": url, "WARC-Refers-To-Date": iso(page.answer.timeMs) };
  return { fetchedBy, caveats, sha256: page.sha256, to };
}

const isSelected = ({ dueAt, time }: Visit, { dueAts, since, until = "~" }: Selection): boolean =>
  dueAts.includes(dueAt) || (since !== undefined && time >= since && time <= until);

export type Tally = Readonly<{ onVisit(): void; onLost(copy: string): void }>;

/** It holds one copy at a time. */
export async function* recordsOfLink(
  ports: Ports,
  resourceId: string,
  selection: Selection | undefined,
  tally: Tally,
): AsyncGenerator<Written> {
  const history = await collect(visits.all(ports.table, visitsOf(resourceId)));
  const references = new Map<string, Reference | undefined>();
  let lastNoted: string | undefined;
  for (const visit of history.filter((each) => !selection || isSelected(each, selection))) {
    tally.onVisit();
    const key = visit.fleeting ? undefined : copyKey(visit);
    const name = `${visit.exchange.url} ${key}`;
    if (key && !references.has(name)) {
      const original = await loadOriginal(ports, visit, history);
      references.set(name, original && (yield* recordsOfCopy(ports, visit, original)));
      if (!original) tally.onLost(`${masked(visit.exchange.url)} (${spelledOut(visit.time)})`);
    }
    const reference = references.get(name);
    if (reference?.to) {
      const kinship = kinshipOf(visit, reference);
      if (kinship !== "fetched") yield revisitOf(visit, kinship, reference);
      yield metadataOf(visit, [KINSHIPS[kinship], ...reference.caveats], reference);
      lastNoted = undefined;
      continue;
    }
    const outcome = `${visit.exchange.status} ${whyNoCopy(visit)}`;
    if (outcome !== lastNoted) yield noteOf(visit);
    lastNoted = outcome;
    yield metadataOf(visit, [whyNoCopy(visit)]);
  }
}
