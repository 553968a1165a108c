// What the rest of the installation knows that bears on a visit's verdict.

import { topicalAdvice } from "../features/topics/store.ts";
import type { Page } from "../page/page.ts";
import type { Ports } from "../ports/ports.ts";
import type { Advice, Visit } from "../store/records/visit.ts";
import type { Watched } from "../store/watched.ts";
import { isExcused } from "./outage.ts";

/** `page` is given when it differs from those that the judge has just seen. A visit may be advised on twice. */
export async function adviceOn(ports: Ports, watched: Watched, visit: Visit, page?: Page): Promise<Advice | undefined> {
  if (await isExcused(ports.table, visit)) return { excused: true };
  const { collection } = watched;
  // Few collections choose a reference detector, so the others are spared loading them.
  const opinion =
    page && collection.detector !== undefined
      ? await (await import("../research/opinion.ts")).opinionOn(ports.table, collection, visit, page)
      : undefined;
  const topical = page && (await topicalAdvice(ports, watched, page));
  return opinion ? { ...topical, opinion } : topical;
}
