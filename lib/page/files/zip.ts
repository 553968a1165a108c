import { Readable } from "node:stream";
import { messageOf, RefusalError } from "../../ports/errors.ts";
import { partOf, type Source } from "./source.ts";

export type ZipMember = Readonly<{
  name: string;
  /** Unpacked. A member that turns out longer fails as it is read, so this can be trusted. */
  sizeBytes: number;
  crc32: number;
  stream(): AsyncIterable<Uint8Array>;
  /** Absent when the member is compressed. */
  inPlace?: () => Promise<Source>;
}>;

const MOST_MEMBERS = 10_000;

export const isZip = (head: Buffer): boolean => head.toString("latin1", 0, 4) === "PK\x03\x04";

export async function listZip(source: Source): Promise<ZipMember[]> {
  const { default: yauzl } = await import("yauzl");
  class Reader extends yauzl.RandomAccessReader {
    override _readStreamForRange(start: number, end: number): Readable {
      return Readable.from(source.stream({ start, end: Math.min(end, source.sizeBytes) }), { objectMode: false });
    }
  }
  const damaged = (cause: unknown): RefusalError =>
    new RefusalError(
      "invalid",
      `${source.name} is a damaged ZIP file (${messageOf(cause)}). Save or download it again.`,
      { cause },
    );

  try {
    const zip = await yauzl.fromRandomAccessReaderPromise(new Reader(), source.sizeBytes, { autoClose: false });
    if (zip.entryCount > MOST_MEMBERS) throw new Error(`it claims ${zip.entryCount} members`);
    const members: ZipMember[] = [];
    for await (const entry of zip.eachEntry()) {
      async function* stream(): AsyncGenerator<Uint8Array> {
        try {
          yield* await zip.openReadStreamPromise(entry);
        } catch (error) {
          throw damaged(error);
        }
      }
      async function inPlace(): Promise<Source> {
        const { fileDataStart: start } = await zip
          .readLocalFileHeaderPromise(entry, { minimal: true })
          .catch((error) => {
            throw damaged(error);
          });
        return partOf(source, `${source.name}/${entry.fileName}`, { start, end: start + entry.compressedSize });
      }
      members.push({
        name: entry.fileName,
        sizeBytes: entry.uncompressedSize,
        crc32: entry.crc32,
        stream,
        inPlace: entry.compressionMethod === 0 ? inPlace : undefined,
      });
    }
    return members;
  } catch (error) {
    throw damaged(error);
  }
}
