// What scripts/record-overlap.mjs recorded of the release with format 1.
import { readFileSync } from "node:fs";
import { deserialize } from "node:v8";
import { gunzipSync } from "node:zlib";

const packed = readFileSync(new URL("../fixtures/format-1-overlap.gz", import.meta.url));
export const RECORDED = deserialize(gunzipSync(packed));

/** Fills the ports with two collections of the same four links, each visited once, a day before `START_MS`. */
export async function fillWithFormatOne({ table, blobs }) {
  await table.putMany(RECORDED.store.rows);
  for (const [key, bytes] of RECORDED.store.blobs) await blobs.put(key, bytes);
}
