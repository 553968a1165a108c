// A repository, by OAI-PMH: what its records cite, and what the files of its items do.
import { MOST_LIST_BYTES, tooManyBytes } from "../../../formats/links/gatherer.ts";
import { readRange } from "../../../formats/source.ts";
import { rootOf, textIn } from "../../../page/files/xml.ts";
import { DAY_MS, isoDay } from "../../../ports/clock.ts";
import { groupBy } from "../../../ports/many.ts";
import { ServiceError } from "../../../web/contract.ts";
import { unlessFailed, withParameters } from "../systems/api.ts";
import { askRepository, baseUrlOf, type OaiRecord, readAnswer } from "../systems/harvest.ts";
import { itemIdIn, readItem } from "../systems/repository-item.ts";
import type { Candidate, Connector, Ending, PageReport, Recognized, Scan, Step } from "./connector.ts";

/** `began` is the repository's date when the harvest began. `token` asks for the page of it that is being read. */
type Cursor = Readonly<{ began?: string; from?: string; token?: string; isListed?: boolean }>;

/** `done` holds the items that this scan has read, and `files` the keys of each item's files in the last. */
type Harvest = Readonly<{ scan: Scan<Cursor>; done: Set<string>; files: ReadonlyMap<string, string[]> }>;

/** DSpace 7 and later, earlier DSpace, EPrints and Digital Commons. */
const USUAL_PATHS = ["/server/oai/request", "/oai/request", "/cgi/oai2", "/do/oai/", "/oai"];

async function recognize({ home, url, head, isChosen }: Candidate): Promise<Recognized | undefined> {
  const isOai = rootOf(head) === "oai-pmh";
  if (url === undefined) return isOai ? {} : undefined;
  const { set, metadataPrefix, verb } = Object.fromEntries(new URL(url).searchParams);
  const looksLikeOai =
    isOai || verb !== undefined || /\/(oai\d?|oai\/request|oai\.p\w+)\/?$/.test(new URL(url).pathname);
  const bases = [looksLikeOai || isChosen ? url : [], isChosen ? USUAL_PATHS : []].flat();
  for (const base of bases.map((address) => baseUrlOf(new URL(address, url).href))) {
    const answer = await unlessFailed(askRepository({ home }, base, { verb: "Identify" }));
    if (!answer) continue;
    const name = textIn(answer.identify, "repositoryname");
    return { url: withParameters(base, { metadataPrefix, set }), name: name && set ? `${name}: ${set}` : name };
  }
  return isOai ? { url: withParameters(baseUrlOf(url), { metadataPrefix, set }) } : undefined;
}

async function* readRecords(
  { scan, done, files }: Harvest,
  records: readonly OaiRecord[],
  repositoryUrl: string | undefined,
): AsyncGenerator<PageReport[]> {
  const unchanged: PageReport[] = [];
  for (const { id, version, metadata } of records.filter(({ id }) => !done.has(id))) {
    const ownFiles = files.get(id) ?? [];
    const keys = [id, ...ownFiles];
    if (!metadata)
      unchanged.push(...keys.flatMap((key): PageReport[] => (scan.known.has(key) ? [{ key, gone: true }] : [])));
    else if (scan.known.get(id) === version && ownFiles.every((key) => scan.known.get(key)))
      unchanged.push(...keys.map((key) => ({ key })));
    else yield* readItem(scan, { id, version, metadata }, repositoryUrl, ownFiles);
    done.add(id);
  }
  yield unchanged;
}

/** Only a repository that remembers what it has deleted can be asked for just what has changed. */
async function beginning(scan: Scan<Cursor>, url: string): Promise<Cursor> {
  const { identify, date } = (await unlessFailed(askRepository(scan, url, { verb: "Identify" }))) ?? {};
  const lastMs = Date.parse(String(scan.memo?.began));
  const isIncremental = textIn(identify, "deletedrecord") === "persistent" && !Number.isNaN(lastMs);
  // Every repository takes a day. The one before is asked for too, since a record may be indexed after its datestamp.
  return { began: date, from: isIncremental ? isoDay(lastMs - DAY_MS) : undefined };
}

async function* harvestFrom(harvest: Harvest, url: string): AsyncGenerator<Step<Cursor>, Ending> {
  const { scan, done } = harvest;
  const { set, metadataPrefix = "oai_dc" } = Object.fromEntries(new URL(url).searchParams);
  let cursor = scan.cursor ?? (await beginning(scan, url));
  const { began, from } = cursor;
  let doneAtRestart = -1;
  while (!cursor.isListed) {
    const request = cursor.token ? { resumptionToken: cursor.token } : { metadataPrefix, set, from };
    const expected = ["noRecordsMatch", "badResumptionToken"];
    const { records, token, error } = await askRepository(scan, url, { verb: "ListRecords", ...request }, ...expected);
    // Reading a page's files can outlast its token. The list is then begun again, and what is done is passed over.
    const hasExpired = error?.code === "badResumptionToken";
    if (hasExpired ? done.size === doneAtRestart : token !== undefined && token === cursor.token)
      throw new ServiceError("The repository does not go on with its list of records. Try again later.");
    if (hasExpired) doneAtRestart = done.size;
    for await (const reports of readRecords(harvest, records, url)) yield { reports, cursor };
    cursor = { began, from, token, isListed: !token && !hasExpired };
    yield { cursor };
  }
  // An item that could not be read last time is not among those that have changed.
  const failed = from ? [...scan.known].flatMap(([key, version]) => (version ? [] : itemIdIn(key))) : [];
  for (const identifier of failed) {
    if (done.has(identifier)) continue;
    const request = { verb: "GetRecord", identifier, metadataPrefix };
    const answer = await unlessFailed(askRepository(scan, url, request, "idDoesNotExist"));
    const records = answer?.error ? [{ id: identifier, version: "" }] : (answer?.records ?? []);
    for await (const reports of readRecords(harvest, records, url)) yield { reports, cursor };
  }
  return { isPartial: from !== undefined, memo: { began } };
}

async function* readSaved(harvest: Harvest): AsyncGenerator<Step<Cursor>, Ending> {
  const file = await harvest.scan.file();
  if (file.sizeBytes > MOST_LIST_BYTES) throw tooManyBytes();
  const { records, baseUrl, token, error } = readAnswer(await readRange(file, { start: 0, end: file.sizeBytes }));
  for await (const reports of readRecords(harvest, records, baseUrl)) yield { reports, cursor: {} };
  return { isPartial: token !== undefined || error !== undefined };
}

export const connector: Connector<Cursor> = {
  recognize,
  async *read(scan) {
    const done = new Set<string>();
    for await (const { key } of scan.reported()) if (key === itemIdIn(key)) done.add(key);
    const fileKeys = [...scan.known.keys()].filter((key) => key !== itemIdIn(key));
    const harvest = { scan, done, files: groupBy(fileKeys, itemIdIn) };
    return yield* scan.url === undefined ? readSaved(harvest) : harvestFrom(harvest, scan.url);
  },
};
