// A snapshot is one blob: the length of its first part, the page as read, then the body as fetched.
// The parts are compressed apart, because judging needs only the page.

import { echoMaskOf } from "../page/credentials.ts";
import { jsonOfPage } from "../page/json.ts";
import type { Page } from "../page/page.ts";
import { type Blobs, SCRATCH } from "../ports/blobs.ts";
import { spelledOut } from "../ports/clock.ts";
import { idFrom } from "../ports/ids.ts";
import { compress, decompress, packJsonText, unlessDamaged, unpackJson } from "./packing.ts";
import { linkFolder } from "./records/link.ts";
import { publicIdOf, type Visit } from "./records/visit.ts";

type Sighted = Pick<Visit, "resourceId" | "dueAt" | "fingerprint" | "fleeting">;

type Loadable = Sighted & Pick<Visit, "exchange">;

const LENGTH_BYTES = 4;

export function snapshotKey(visit: Sighted): string | undefined {
  if (visit.fingerprint === undefined) return undefined;
  if (visit.fleeting) return `${SCRATCH}fleeting/${publicIdOf(visit)}`;
  return `${linkFolder(visit.resourceId)}snapshots/${idFrom(visit.fingerprint)}`;
}

/** Where the judge's outcomes are kept for a visit whose snapshot is not. */
export const outcomesKey = (visit: Sighted): string => `${linkFolder(visit.resourceId)}outcomes/${publicIdOf(visit)}`;

export async function storeSnapshot(blobs: Blobs, visit: Sighted, page: Page, body?: Uint8Array): Promise<void> {
  const key = snapshotKey(visit);
  if (key === undefined) return;
  const [first, second] = await Promise.all([
    packJsonText(jsonOfPage(page)),
    body && !visit.fleeting ? compress(body) : Buffer.of(),
  ]);
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(first.length);
  await blobs.put(key, Buffer.concat([length, first, second]));
}

async function partsOf(blobs: Blobs, visit: Sighted): Promise<{ page: Uint8Array; body: Uint8Array } | undefined> {
  const key = snapshotKey(visit);
  const bytes = key === undefined ? undefined : await blobs.get(key);
  if (!bytes) return undefined;
  const end =
    LENGTH_BYTES + (bytes.length < LENGTH_BYTES ? 0 : new DataView(bytes.buffer, bytes.byteOffset).getUint32(0));
  return { page: bytes.subarray(LENGTH_BYTES, end), body: bytes.subarray(end) };
}

/** Undefined when the visit had no page, or its snapshot is not kept or is damaged. A credential that the page repeats is masked. */
export async function loadPage(blobs: Blobs, visit: Loadable): Promise<Page | undefined> {
  const parts = await partsOf(blobs, visit);
  const page = parts && (await unlessDamaged(unpackJson<Page>(parts.page)));
  return echoMaskOf(visit.exchange.url)?.data(page) ?? page;
}

/** The bytes of a visit with this fingerprint, which may differ from this visit's own in clocks and markup. */
export async function loadBody(blobs: Blobs, visit: Loadable): Promise<Uint8Array | undefined> {
  const parts = await partsOf(blobs, visit);
  const body = parts?.body.length ? await unlessDamaged(decompress(parts.body)) : undefined;
  return body && (echoMaskOf(visit.exchange.url)?.bytes(body) ?? body);
}

/** Why a visit's snapshot cannot be read whole, if it cannot. Ask when a part of it did not load. */
export async function snapshotFault(blobs: Blobs, visit: Sighted): Promise<"missing" | "damaged" | undefined> {
  const parts = await partsOf(blobs, visit);
  if (!parts) return "missing";
  const unpacking = Promise.all([unpackJson(parts.page), parts.body.length > 0 && decompress(parts.body)]);
  return (await unlessDamaged(unpacking)) ? undefined : "damaged";
}

/** A sentence for a person who asked for the page, and must not take a damaged copy for one that was never kept. */
export async function describeDamage(blobs: Blobs, visit: Visit): Promise<string | undefined> {
  if ((await snapshotFault(blobs, visit)) !== "damaged") return undefined;
  return (
    `The copy of ${visit.exchange.url} from ${spelledOut(visit.time)} is damaged. ` +
    `It is the store's file ${snapshotKey(visit)}, which an earlier backup may hold whole.`
  );
}
