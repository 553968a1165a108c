// What a stored copy is evidence of, and what it lacks. Every form of evidence takes its facts and caveats from here.
import { hash } from "node:crypto";
import { masked } from "../../page/credentials.ts";
import { hashOf } from "../../page/fingerprint.ts";
import type { Served, StoredAnswer } from "../../page/served.ts";
import { type Iso, iso } from "../../ports/clock.ts";
import { collect } from "../../ports/many.ts";
import type { Ports } from "../../ports/ports.ts";
import { type Visit, visits, visitsOf } from "../../store/records/visit.ts";
import { copyKey, copyNameOf, loadCopy } from "../../store/snapshots.ts";
import { endsProperly, wasCutOff } from "../../web/visit/body.ts";

export type Original = Readonly<{
  /** The answers that led to the page. Where the visit failed on its way, these are all that there is. */
  onward: readonly StoredAnswer[];
  page?: Readonly<{
    answer: StoredAnswer;
    body: Uint8Array;
    sha256: string;
    /** `served` is the whole body as it came. `drawn` and `unattributed` bytes cannot be called any answer's body. */
    fidelity: "served" | "cut-off" | "masked" | "drawn" | "unattributed";
  }>;
  /** The due time of the visit that fetched it, where that is known to be one that is kept. */
  fetchedBy?: Iso;
  caveats: readonly string[];
}>;

type Fidelity = NonNullable<Original["page"]>["fidelity"];

const CAVEATS: Readonly<Record<Fidelity, string | undefined>> = {
  served: undefined,
  "cut-off": "Only the start of the body is kept.",
  masked:
    "A credential of the link's address is masked in the body, so these are not quite the bytes that were served.",
  drawn: "This is the page as a browser drew it from its scripts, and not a body that the server sent.",
  unattributed: "It is not known which visit fetched these bytes, so the time is that of one which read the same.",
};
const OLD_COPY =
  "Its redirects and headers were not kept, apart from its type, its ETag and when it was last modified.";

const pageOf = (answer: StoredAnswer, body: Uint8Array, fidelity: Fidelity): Original["page"] => ({
  answer,
  body,
  fidelity,
  sha256: hash("sha256", body),
});

function fromServed({ answers, bodyHash, rendered, isCutOff }: Served, body: Uint8Array | undefined): Original {
  const last = answers.at(-1);
  if (!body || !last) return { onward: answers, caveats: [] };
  const fidelity = rendered ? "drawn" : isCutOff ? "cut-off" : hashOf(body) === bodyHash ? "served" : "masked";
  const answer = rendered ? { ...last, headers: { "content-type": "text/html; charset=utf-8" } } : last;
  const onward = rendered ? answers : answers.slice(0, -1);
  return { onward, page: pageOf(answer, body, fidelity), caveats: [CAVEATS[fidelity] ?? []].flat() };
}

/** A copy without its answers has only what the rows of its visits say. */
function fromRows(alike: readonly [Visit, ...Visit[]], body: Uint8Array): Original {
  const bodyHash = hashOf(body);
  const fetcher = alike.find((visit) => visit.bodyHash === bodyHash && !visit.exchange.notModified);
  const { exchange, time, archive, rendered, cutShort, dueAt } = fetcher ?? alike[0];
  const { finalUrl: url, status = 200, contentType, etag, lastModified } = masked(exchange);
  const headers = {
    ...(contentType && { "content-type": contentType }),
    ...(etag && { etag }),
    ...(lastModified && { "last-modified": lastModified }),
  };
  // A long document that was only read in part may have been kept whole.
  const isCutOff = archive ? cutShort && !endsProperly(body) : wasCutOff(exchange);
  const fidelity = rendered ? "drawn" : !fetcher ? "unattributed" : isCutOff ? "cut-off" : "served";
  const fromArchive = archive && `It is a capture from ${masked(archive)}, and was not fetched by linkdrift.`;
  return {
    onward: [],
    page: pageOf({ url, timeMs: Date.parse(time), status, headers }, body, fidelity),
    fetchedBy: fetcher && dueAt,
    caveats: [fromArchive, CAVEATS[fidelity], OLD_COPY].filter((caveat) => caveat !== undefined),
  };
}

/** Undefined if the visit has no copy that can be read. `history` is all the link's visits, if they are at hand. */
export async function loadOriginal(
  { table, blobs }: Ports,
  visit: Visit,
  history?: readonly Visit[],
): Promise<Original | undefined> {
  const { served, body } = (await loadCopy(blobs, visit)) ?? {};
  if (served) {
    const fetcher = [visit, ...(history ?? [])].find(({ dueAt }) => copyNameOf(dueAt) === visit.copy);
    return { ...fromServed(served, body), fetchedBy: fetcher?.dueAt };
  }
  if (!body) return undefined;
  const all = history ?? (await collect(visits.all(table, visitsOf(visit.resourceId))));
  const isAlike = (other: Visit): boolean =>
    copyKey(other) === copyKey(visit) && other.exchange.url === visit.exchange.url;
  const [first = visit, ...others] = all.filter(isAlike);
  return fromRows([first, ...others], body);
}

/** How the answer that a visit got stands to the copy that it shares. */
export type Kinship = "fetched" | "identical" | "not-modified" | "similar" | "same-status";

/** As much of an original as is needed to tell that, so that its body need not be held. */
export type Fingerprinted = Readonly<{ fetchedBy?: Iso; sha256?: string }>;

export function kinshipOf(visit: Visit, { fetchedBy, sha256 }: Fingerprinted): Kinship {
  if (visit.dueAt === fetchedBy) return "fetched";
  // A visit's row has the first half of its body's SHA-256.
  if (visit.bodyHash && sha256?.startsWith(visit.bodyHash) && !visit.rendered)
    return visit.exchange.notModified ? "not-modified" : "identical";
  return visit.fingerprint === undefined ? "same-status" : "similar";
}

export const KINSHIPS: Readonly<Record<Kinship, string>> = {
  fetched: "This visit fetched the copy.",
  identical: "This visit was sent the same bytes as the copy. Its own headers are not kept.",
  "not-modified": "At this visit the server said that the page had not been modified, and sent no body.",
  similar: "This visit's page read the same as the copy, but its bytes may have differed, and are not kept.",
  "same-status": "This visit ended in the same way as the one that the copy is from. Its own answer is not kept.",
};

export function whyNoCopy(visit: Visit): string {
  const { exchange, fleeting } = visit;
  if (exchange.failure) return `No page came. ${masked(exchange.failure.reason)}`;
  if (fleeting) return "The rule for this host forbids keeping copies.";
  return copyKey(visit)
    ? "The copy is damaged or missing in the store."
    : "This answer's body and headers were not kept.";
}

export type Described = Readonly<{
  sha256?: string;
  sizeBytes?: number;
  url?: string;
  fetchedAt?: Iso;
  status?: number;
  headers?: Readonly<Record<string, string>>;
  redirects: Readonly<{ url: string; status: number }>[];
  notes: string[];
}>;

export function describeOriginal(visit: Visit, original: Original | undefined): Described {
  const { page, onward = [], fetchedBy, caveats = [] } = original ?? {};
  const hops = page?.fidelity === "drawn" ? onward.slice(0, -1) : onward;
  const redirects = hops.map(({ url, status }) => ({ url, status }));
  if (!page) return { redirects, notes: [whyNoCopy(visit)] };
  const { sha256, body, answer } = page;
  const kinship = kinshipOf(visit, { fetchedBy, sha256 });
  return {
    ...{ sha256, sizeBytes: body.length, url: answer.url, fetchedAt: iso(answer.timeMs), status: answer.status },
    ...{ headers: answer.headers, redirects },
    notes: [...(kinship === "fetched" ? [] : [KINSHIPS[kinship]]), ...caveats],
  };
}

const EXTENSIONS: readonly (readonly [RegExp, string])[] = [
  [/html/i, "html"],
  [/pdf/i, "pdf"],
  [/json/i, "json"],
  [/csv/i, "csv"],
  [/wordprocessingml/i, "docx"],
  [/spreadsheetml/i, "xlsx"],
  [/opendocument\.text/i, "odt"],
  [/[/+]xml/i, "xml"],
  [/^text\//i, "txt"],
];

/** The host and the time, in letters that any file system takes. */
export const fileStemOf = (url: string, time: Iso): string =>
  `${URL.parse(url)?.hostname.replace(/[^\w.-]/g, "") || "link"}-${time.slice(0, 19).replace(/:/g, "")}Z`;

/** The extension comes from a fixed list, so that a server cannot have its page saved as a program. */
export function originalNameOf({ url, timeMs, headers }: StoredAnswer): string {
  const [, extension = "bin"] = EXTENSIONS.find(([type]) => type.test(headers["content-type"] ?? "")) ?? [];
  return `${fileStemOf(url, iso(timeMs))}.${extension}`;
}
