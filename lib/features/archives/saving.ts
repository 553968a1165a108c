// Sends a healthy page to Save Page Now when it has changed since its last copy.

import { DAY_MS, type Iso, iso, SECOND_MS } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import type { Home } from "../../settings/home.ts";
import { type LinkState, visitAt } from "../../store/link-state.ts";
import { linkPk } from "../../store/records/link.ts";
import { isClearedFor } from "../../web/public.ts";
import { mayKeepCopies } from "./backfill.ts";
import { checkSaving, type Saving, startSaving } from "./client/save.ts";

const SAVING_LIMITS = { everyMs: 30 * DAY_MS, pollMs: 5 * SECOND_MS, polls: 8 } as const;

/** The last request to save a link's page. `viewUrl` is absent if it failed, or was not seen to end. */
export type Saved = Readonly<{
  resourceId: string;
  fingerprint: string;
  askedAt: Iso;
  viewUrl?: string;
  error?: string;
}>;

export const savedPages = recordType<Saved, { resourceId: string }>(({ resourceId }) => ({
  pk: linkPk(resourceId),
  sk: "saved",
}));

export const mayBeDue = (saved: Saved | undefined, nowMs: number): boolean =>
  !saved || nowMs - Date.parse(saved.askedAt) >= SAVING_LIMITS.everyMs;

/** Undefined when there was nothing to save. Waiting for each copy keeps within the account's number of sessions. */
export async function savePage(
  home: Home,
  { link, head, incident }: LinkState,
  before?: Saved,
): Promise<Saving | undefined> {
  const { table, clock, web, settings } = home;
  const { url, id: resourceId } = link;
  // A suspect visit is not the last good one, even before its problem is confirmed.
  if (incident || head.goodAt !== head.cursor) return undefined;
  const { fingerprint, archive } = (await visitAt(table, resourceId, head.goodAt)) ?? {};
  if (!fingerprint || archive || (before?.viewUrl && before.fingerprint === fingerprint)) return undefined;
  if (!(await isClearedFor(web, url, settings.services.waybackUrl))) return undefined;
  if (!(await mayKeepCopies(home, url))) return undefined;

  let saving = await startSaving(web, url);
  if (saving.state === "later") return saving;
  const asked = { resourceId, fingerprint, askedAt: iso(clock.nowMs()) };
  await table.put(savedPages.toRow(asked));
  for (let polls = 0; saving.state === "pending" && polls < SAVING_LIMITS.polls; polls++) {
    await clock.sleep(SAVING_LIMITS.pollMs);
    saving = await checkSaving(web, saving.jobId);
  }
  if (saving.state === "saved") await table.put(savedPages.toRow({ ...asked, viewUrl: saving.viewUrl }));
  else if (saving.state !== "pending") await table.put(savedPages.toRow({ ...asked, error: saving.reason }));
  return saving;
}
