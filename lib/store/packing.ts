// How records are packed into blobs.
import { promisify } from "node:util";
import { brotliCompress, brotliCompressSync, brotliDecompress, brotliDecompressSync, constants } from "node:zlib";
import { RefusalError } from "../ports/errors.ts";
import { FORMAT, refuseNewerFormat } from "../ports/records.ts";

// On real pages, quality 2 would save 6% of the bytes and take twice the time.
const QUALITY = 1;

/** Below this, handing the work to another thread costs more than doing it. */
const SMALL_BYTES = { plain: 128 * 1024, packed: 16 * 1024 };

export async function compress(bytes: Uint8Array): Promise<Buffer> {
  const params = { [constants.BROTLI_PARAM_QUALITY]: QUALITY, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length };
  if (bytes.length < SMALL_BYTES.plain) return brotliCompressSync(bytes, { params });
  return promisify(brotliCompress)(bytes, { chunkSize: 64 * 1024, params });
}

export async function decompress(bytes: Uint8Array): Promise<Buffer> {
  if (bytes.length < SMALL_BYTES.packed) return brotliDecompressSync(bytes);
  return promisify(brotliDecompress)(bytes, { chunkSize: 256 * 1024 });
}

const OPENING = `{"v":${FORMAT},"value":`;

export const packJsonText = (json: string): Promise<Buffer> => compress(Buffer.from(`${OPENING}${json}}`));

export const packJson = (value: NonNullable<unknown>): Promise<Buffer> => packJsonText(JSON.stringify(value));

/** Undefined if the bytes do not unpack, as when a full or failing disk has cut them short. */
export const unlessDamaged = <T>(unpacking: Promise<T>): Promise<T | undefined> =>
  unpacking.catch((error) => {
    if (error instanceof RefusalError) throw error;
    return undefined;
  });

export async function unpackJson<T>(bytes: Uint8Array): Promise<T> {
  const { v, value } = JSON.parse((await decompress(bytes)).toString());
  refuseNewerFormat(v, "This store");
  return value;
}
