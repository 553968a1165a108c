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
