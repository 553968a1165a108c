// Reads an XML export of any length, one record at a time.
import { bytesAfter } from "../../../formats/links/parts.ts";
import { namedEncodingOf } from "../../../page/charset.ts";
import { type XmlElement, type XmlHandlers, xmlParser } from "../../../page/files/xml.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { idFrom } from "../../../ports/ids.ts";
import type { CitingPage, PageReport, Scan, Step } from "../connectors/connector.ts";
import { problemIn } from "./api.ts";

/** How many records have been reported. */
export type ExportCursor = Readonly<{ records: number }>;

export type ExportFormat = Readonly<{
  /** The names of the outermost element, and of one record. */
  root: string;
  record: string;
  /** For the other elements of which there may be many. One that has no handler is held until the end. */
  handlers?: XmlHandlers;
  reportsOf(record: XmlElement, ancestors: readonly XmlElement[]): Promise<PageReport[]>;
}>;

const MOST_RECORD_BYTES = 50 * 1024 * 1024;
const RECORDS_IN_A_STEP = 50;

/** A file that ends early is refused, since the pages that it lacks would otherwise count as gone. */
export async function* readExport(
  scan: Scan<ExportCursor>,
  { root, record, handlers, reportsOf }: ExportFormat,
): AsyncGenerator<Step<ExportCursor>, undefined> {
  const file = await scan.file();
  const waiting: Parameters<typeof reportsOf>[] = [];
  let [records, recordBytes, hasEnded] = [0, 0, false];
  const parser = xmlParser({
    ...handlers,
    [record]: (element, ancestors) => void waiting.push([element, [...ancestors]]),
    [root]() {
      hasEnded = true;
    },
  });
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const reports: PageReport[] = [];
  for await (const piece of bytesAfter(file, 0)) {
    decoder ??= new TextDecoder(namedEncodingOf(piece));
    parser.write(decoder.decode(piece, { stream: true }));
    recordBytes = waiting.length > 0 ? 0 : recordBytes + piece.length;
    if (recordBytes > MOST_RECORD_BYTES) {
      const cause = `has a <${record}> of more than ${MOST_RECORD_BYTES / 2 ** 20} MB`;
      throw new RefusalError("too-large", `${file.name} ${cause}, and may be damaged. Export it again.`);
    }
    for (const one of waiting.splice(0)) {
      if (++records <= (scan.cursor?.records ?? 0)) continue;
      reports.push(...(await reportsOf(...one)));
      if (records % RECORDS_IN_A_STEP === 0) yield { reports: reports.splice(0), cursor: { records } };
    }
  }
  if (!hasEnded) throw new RefusalError("invalid", `${file.name} is cut off before its end. Download it again.`);
  yield { reports, cursor: { records } };
}

/** `content` is all that the page is made from, so the page is read only if that has changed. */
export async function reportOfContent(
  { known }: Pick<Scan<unknown>, "known">,
  key: string,
  content: unknown,
  read: () => Promise<CitingPage>,
): Promise<PageReport> {
  const version = idFrom(JSON.stringify(content)).slice(0, 16);
  if (known.get(key) === version) return { key, version };
  return read().then(
    (page) => ({ key, version, page }),
    (error) => ({ key, problem: problemIn(error) }),
  );
}
