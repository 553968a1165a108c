import { RefusalError } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import type { Collection } from "../../store/records/collection.ts";
import { type LearntTopic, loadTopic } from "./store.ts";

export async function requireTopic(ports: Ports, collection: Collection): Promise<LearntTopic> {
  const learnt = await loadTopic(ports, collection);
  if (learnt) return learnt;
  const remedy = 'Learn it first, on its Topic tab or with "linkdrift topic train".';
  throw new RefusalError("conflict", `"${collection.name}" has no topic yet. ${remedy}`);
}
