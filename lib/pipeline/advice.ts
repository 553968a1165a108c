// What the rest of the installation knows that bears on a visit's verdict.

import { loadParts } from "../features/list.ts";
import type { Reading } from "../judge/feedback.ts";
import type { Page } from "../page/page.ts";
import type { Ports } from "../ports/ports.ts";
import type { Table } from "../ports/table.ts";
import type { LinkState } from "../store/link-state.ts";
import type { Advice, Visit } from "../store/records/visit.ts";
import type { Watched } from "../store/watched.ts";
import { isExcused } from "./outage.ts";

/** A feature's part in judging. Any of its calls may be repeated for one visit. */
export type Adviser = Readonly<{
  /** What it makes of a changed page, before the judge sees that. */
  advise?(ports: Ports, watched: Watched, page: Page, visit: Visit): Promise<Advice | undefined>;
  /** Called once a visit has its verdict, before the commit. `linkState` is from before the visit. */
  afterVerdict?(ports: Ports, linkState: LinkState, visit: Visit, good: boolean): Promise<void>;
  /** Called once a replay has stored its verdicts, before the commit. The link's history may have gained visits. */
  afterReplay?(ports: Ports, linkState: LinkState): Promise<void>;
  /** What its own detector saw in a visit, so that a label on the visit can teach that detector. */
  readingAt?(table: Table, visit: Visit): Promise<Reading | undefined>;
}>;

let loading: Promise<readonly Adviser[]> | undefined;

export function advisers(): Promise<readonly Adviser[]> {
  loading ??= loadParts("adviser").then((parts) => parts.map(({ adviser }) => adviser));
  return loading;
}

/** `page` is given when it differs from those that the judge has just seen. A visit may be advised on twice. */
export async function adviceOn(ports: Ports, watched: Watched, visit: Visit, page?: Page): Promise<Advice | undefined> {
  if (await isExcused(ports.table, visit)) return { excused: true };
  if (!page) return undefined;
  let all: Advice | undefined;
  for (const adviser of await advisers()) {
    const advice = await adviser.advise?.(ports, watched, page, visit);
    if (advice) all = { ...all, ...advice };
  }
  return all;
}
