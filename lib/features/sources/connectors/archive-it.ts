// The active seeds of an Archive-It collection, from its API or from a seed list that was downloaded.
import { readIsolated } from "../../../formats/isolated.ts";
import type { LinkEntry, LinkList } from "../../../formats/links/entry.ts";
import { MOST_LIST_BYTES, tooManyBytes } from "../../../formats/links/gatherer.ts";
import { readRange } from "../../../formats/source.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { idFrom } from "../../../ports/ids.ts";
import { ServiceError } from "../../../web/contract.ts";
import { basicHeader, type Caller, callWith } from "../sign-in.ts";
import { credentialOf, getFrom, withParameters } from "../systems/api.ts";
import type { Candidate, Connector, PageReport, Recognized, Scan } from "./connector.ts";

type Cursor = Readonly<{ next: string }>;

const API = "https://partner.archive-it.org/api/seed";
/** A collection's public page, and its pages in the partner site. */
const COLLECTION_PAGE = /^https?:\/\/(?:www\.|partner\.)?archive-it\.org\/(?:\d+\/)?collections\/(\d+)/;
const SEED_LIST = /^.{0,200}\bSeed URL\b.*\bStatus\b|\bcanonical_url\b[\s\S]*\bseed_type\b|"seed_type"\s*:/im;

const isApi = (url: string | undefined): url is string => /\/api\/seed\/?$/.test(URL.parse(url ?? "")?.pathname ?? "");

function recognize({ url, head, isFolder }: Candidate): Recognized | undefined {
  const collection = COLLECTION_PAGE.exec(url ?? "")?.[1];
  const api = collection ? withParameters(API, { collection }) : url;
  if (!isApi(api)) return !isFolder && !/^\s*</.test(head) && SEED_LIST.test(head) ? {} : undefined;
  const id = new URL(api).searchParams.get("collection");
  return { url: api, name: id ? `Archive-It collection ${id}` : "Archive-It" };
}

/** A seed that has become inactive is not reported, and so is dropped. */
function reportsOf(entries: readonly LinkEntry[]): PageReport[] {
  return entries
    .filter(({ isInactive, cited }) => !isInactive && cited)
    .map(({ where: _, citedBy, ...link }) => {
      const { recordId } = citedBy ?? {};
      const page = { recordId, title: link.title ?? "Archive-It seed", isPublic: false, links: [link] };
      return { key: recordId ?? idFrom(link.cited), version: idFrom(JSON.stringify(page)).slice(0, 16), page };
    });
}

async function fileOf(scan: Scan<Cursor>): Promise<LinkList> {
  const file = await scan.file();
  if (file.sizeBytes > MOST_LIST_BYTES) throw tooManyBytes();
  return readIsolated("links", await readRange(file, { start: 0, end: file.sizeBytes }), { name: file.name });
}

async function pageOf(scan: Scan<Cursor>, url: string): Promise<LinkList> {
  const [{ web }, credential] = [scan.home, await credentialOf(scan)];
  const call: Caller = credential ? (request) => callWith(web, credential, request, basicHeader(credential)) : web.call;
  const { status, body, cutShort } = await getFrom(call, url, scan.signal);
  if (status === 401 || status === 403) {
    const remedy = `For a private collection, scan ${API.replace("//", "//USER:PASSWORD@")}?collection=NUMBER.`;
    throw new RefusalError("forbidden", `Archive-It does not show these seeds. ${remedy}`);
  }
  if (status !== 200 || cutShort) throw new ServiceError(`Archive-It answered HTTP ${status}, and no whole list.`);
  return readIsolated("links", body, { name: "Archive-It's answer" });
}

export const connector: Connector<Cursor> = {
  recognize,
  async *read(scan) {
    // Without a limit, the API gives the first 100 seeds, and need not say that there are more.
    const first = isApi(scan.url) ? withParameters(scan.url, { format: "json", limit: "-1" }) : undefined;
    for (let url = scan.cursor?.next ?? first; ; ) {
      const { format, entries, more: [next] = [] } = await (url ? pageOf(scan, url) : fileOf(scan));
      if (format !== "json" && format !== "csv" && format !== "xlsx")
        throw new RefusalError("invalid", "This is not a list of seeds. Download the seed list from Archive-It again.");
      const reports = reportsOf(entries).map(({ page, ...report }) =>
        scan.known.get(report.key) === report.version ? report : { ...report, page },
      );
      const goesOn = url !== undefined && next !== undefined && next !== url;
      yield { reports, cursor: goesOn ? { next } : undefined };
      // A file that names a next page holds only some of the seeds.
      if (!goesOn) return { isPartial: next !== undefined };
      url = next;
    }
  },
};
