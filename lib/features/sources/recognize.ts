// Works out what kind of source an address, file or folder is.
import { constants, gunzipSync } from "node:zlib";
import { type Source as Bytes, readRange } from "../../formats/source.ts";
import { isGzip } from "../../formats/warc/segments.ts";
import { bufferOf, decodeText } from "../../page/charset.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import { ServiceBusyError, ServiceError } from "../../web/contract.ts";
import type { Candidate, Recognized } from "./connectors/connector.ts";
import { CONNECTORS } from "./connectors/index.ts";
import { fileNameIn } from "./reading/document.ts";
import { fetchIfChanged } from "./reading/fetch.ts";

const HEAD_BYTES = 64 * 1024;
/** No more than this is unpacked of a gzipped head, whose 64 KB can stand for a thousand times as much. */
const PACKED_HEAD_BYTES = 8 * 1024;

export type Given = Readonly<{ url: string } | { file: Bytes } | { folder: string }>;

/** `problem` says why an address gave no good answer. A connector may know what to do with it all the same. */
type Examined = Candidate & Readonly<{ problem?: string }>;

function headOf(start: Uint8Array, contentType?: string): Pick<Candidate, "bytes" | "head"> {
  let bytes = start;
  try {
    if (isGzip(bufferOf(start)))
      bytes = gunzipSync(start.subarray(0, PACKED_HEAD_BYTES), { finishFlush: constants.Z_SYNC_FLUSH }).subarray(
        0,
        HEAD_BYTES,
      );
  } catch (cause) {
    throw new RefusalError("invalid", "The gzip file is damaged. Download it again.", { cause });
  }
  // A head may end in half a character, and would then not be known for UTF-8.
  const whole = bytes.length < HEAD_BYTES ? bytes : bytes.subarray(0, bytes.findLastIndex((byte) => byte < 0x80) + 1);
  return { bytes, head: decodeText(whole, contentType) };
}

async function examine(home: Home, given: Given): Promise<Examined> {
  if ("folder" in given) return { home, name: given.folder, isFolder: true, ...headOf(new Uint8Array()) };
  if ("file" in given)
    return { home, name: given.file.name, ...headOf(await readRange(given.file, { start: 0, end: HEAD_BYTES })) };
  const { url } = given;
  const { exchange, headers, body, cut, problem } = await fetchIfChanged({ home }, url, {}, { maxBytes: HEAD_BYTES });
  const { status = 0, finalUrl, contentType } = exchange;
  const isGood = status === 200 && (!problem || cut === "size");
  return {
    ...{ home, url, name: fileNameIn(finalUrl), answer: { status, finalUrl, headers } },
    ...headOf(body, contentType),
    problem: isGood ? undefined : (problem ?? `It answered with HTTP ${status}.`),
  };
}

async function firstToRecognize(
  candidate: Examined,
  chosen?: string,
): Promise<Recognized & Readonly<{ kind: string }>> {
  for (const [kind, { load }] of Object.entries(CONNECTORS)) {
    if (chosen !== undefined && kind !== chosen) continue;
    const recognized = await (await load()).connector.recognize({ ...candidate, isChosen: kind === chosen });
    if (recognized) return { ...recognized, kind };
  }
  const { url, name, problem } = candidate;
  const unknown = chosen
    ? `It does not look like a source of the kind "${chosen}".`
    : "It is not a kind of source that linkdrift reads.";
  throw new RefusalError("invalid", `${url ?? name} cannot be scanned. ${problem ?? unknown}`);
}

/** `chosen` is the name of the only connector to ask. */
export async function recognize(
  home: Home,
  given: Given,
  chosen?: string,
): Promise<Recognized & Readonly<{ kind: string }>> {
  try {
    return await firstToRecognize(await examine(home, given), chosen);
  } catch (cause) {
    if (!(cause instanceof ServiceError)) throw cause;
    throw new RefusalError(cause instanceof ServiceBusyError ? "too-many" : "invalid", cause.message, { cause });
  }
}
