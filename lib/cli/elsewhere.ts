import { grouped } from "../stats/figures.ts";
import type { Session } from "./session.ts";

/** After a replacement, names the caller's other collections that the same fix would mend. */
export async function offerElsewhere(session: Session, id: string): Promise<void> {
  const { items } = await session.call("listElsewhere", { id });
  const names = [...new Set(items.map(({ collection }) => `"${collection}"`))];
  if (names.length === 0) return;
  const { collectionId } = await session.call("getResource", { id });
  session.say(`The old address is also in ${names.join(", ")}.`);
  session.say(`To mend it there too: linkdrift replace-elsewhere ${collectionId} ${id}`);
}

/** The same after a bulk move or a rewrite. */
export async function offerBatchElsewhere(session: Session, batchId: string): Promise<void> {
  const { items, isTooLarge } = await session.call("listBatchElsewhere", { id: batchId });
  if (isTooLarge) session.say("That is too many addresses to look for in your other collections.");
  if (items.length === 0) return;
  const names = items.map(({ collection, links }) => `"${collection}" (${grouped(links)})`);
  session.say(`Some of the old addresses are also in ${names.join(", ")}.`);
  session.say(`To mend them there too: linkdrift repeat-elsewhere ${batchId}`);
}
