// Archives with a CDX server: the Wayback Machine, and each Archive-It collection.
import { z } from "zod";
import { hostOf, normalizeUrl } from "../../../page/address.ts";
import { ServiceError, type ServiceReply } from "../../../web/contract.ts";
import { jsonOf } from "../../../web/service.ts";
import {
  type Access,
  type Archive,
  limitFor,
  type Memento,
  oneADay,
  type Period,
  timeOfTimestamp,
  timestampOf,
  wholeText,
} from "./archive.ts";
import { replayRaw } from "./replay.ts";

/** Thirty years at one copy a day take three replies. */
const CDX_LIMITS = { rowsPerReply: 5000, replies: 10 } as const;

const USUAL_FIELDS = ["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest"];

type Rows = Readonly<{ fields: readonly string[]; rows: readonly string[][]; resumeKey?: string }>;

/** In either form, an unfinished reply ends with an empty row and then the key to resume from. */
function splitResumeKey(rows: string[][]): Pick<Rows, "rows" | "resumeKey"> {
  const resumes = rows.at(-2)?.length === 0 && rows.at(-1)?.length === 1;
  return resumes ? { rows: rows.slice(0, -2), resumeKey: rows.at(-1)?.[0] } : { rows };
}

/** Archive-It answers in lines of text, whatever `output` asks for. */
function readRows(service: string, reply: ServiceReply): Rows {
  const text = wholeText(reply, service);
  if (text.startsWith("[")) {
    const [fields = [], ...rows] = jsonOf(reply, service, z.array(z.array(z.coerce.string())));
    return { fields, ...splitResumeKey(rows) };
  }
  if (text !== "" && !/^\S+ \d{14} [^{\s]/m.test(text))
    throw new ServiceError(`${service} sent something that is not a CDX index. Check its address.`);
  const lines = text.split("\n").map((line) => line.split(/\s+/).filter(Boolean));
  return { fields: USUAL_FIELDS, ...splitResumeKey(lines) };
}

function mementosOf({ fields, rows }: Rows, replayUrl: string): Memento[] {
  return rows.flatMap((row) => {
    const field = (name: string): string => row[fields.indexOf(name)] ?? "-";
    const timeMs = timeOfTimestamp(field("timestamp"));
    const url = normalizeUrl(field("original"));
    if (!url || Number.isNaN(timeMs)) return [];
    return {
      timeMs,
      url,
      viewUrl: `${replayUrl}/${field("timestamp")}/${url}`,
      status: Number(field("statuscode")) || undefined,
      digest: field("digest") === "-" ? undefined : field("digest"),
    };
  });
}

function queryFor(url: string, { fromMs, toMs }: Period): URLSearchParams {
  const query = new URLSearchParams({
    url,
    // Without this, an address that ends in * would list a whole site.
    matchType: "exact",
    output: "json",
    collapse: "timestamp:8",
    limit: String(CDX_LIMITS.rowsPerReply),
    showResumeKey: "true",
  });
  if (fromMs !== undefined) query.set("from", timestampOf(fromMs));
  if (toMs !== undefined) query.set("to", timestampOf(toMs));
  return query;
}

const isExcluded = (reply: ServiceReply): boolean =>
  reply.status >= 400 &&
  /AccessControlException/.test(`${reply.headers["x-archive-wayback-runtime-error"]} ${Buffer.from(reply.body)}`);

function cdxArchive(access: Access, indexUrl: string, replayUrl: string): Archive {
  const { web, ...manner } = access;
  const name = hostOf(indexUrl);

  async function list(url: string, period: Period = {}): Promise<Memento[] | undefined> {
    const query = queryFor(url, period);
    const found: Memento[][] = [];
    for (let replies = 0; replies < CDX_LIMITS.replies; replies++) {
      const reply = await web.call({ ...manner, url: `${indexUrl}?${query}`, limit: limitFor(web, indexUrl, "index") });
      if (isExcluded(reply)) return undefined;
      const rows = readRows(`The index of ${name}`, reply);
      found.push(mementosOf(rows, replayUrl));
      if (rows.resumeKey === undefined) break;
      // The key arrives percent-encoded already.
      query.set("resumeKey", new URLSearchParams(`key=${rows.resumeKey}`).get("key") ?? "");
    }
    return oneADay(found.flat(), period);
  }

  return { name, list, replay: (memento) => replayRaw(access, indexUrl, memento) };
}

export const waybackArchive = (access: Access, baseUrl: string): Archive =>
  cdxArchive(access, `${baseUrl}/cdx/search/cdx`, `${baseUrl}/web`);

/** `collection` is the number in the collection's address. */
export const archiveItArchive = (access: Access, baseUrl: string, collection: string): Archive =>
  cdxArchive(access, `${baseUrl}/${collection}/timemap/cdx`, `${baseUrl}/${collection}`);
