// Limits on attempts to sign in. They are counted in the table, so they hold across processes.

import { MINUTE_MS } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { idFrom } from "../../ports/ids.ts";
import { FORMAT, ttlAt } from "../../ports/records.ts";
import type { Home } from "../../settings/home.ts";

const WINDOW_MS = 15 * MINUTE_MS;
/** A whole campus may share one network address, so it is allowed far more than one mailbox is. */
export const MOST_ATTEMPTS = { mailbox: 5, client: 100 } as const;

export async function countAttempt(
  { table, clock }: Home,
  kind: keyof typeof MOST_ATTEMPTS,
  who: string,
): Promise<void> {
  const window = Math.floor(clock.nowMs() / WINDOW_MS);
  const key = { pk: `attempts#${idFrom(kind, who)}`, sk: String(window) };
  const { count } = await table.update(key, {
    add: { count: 1 },
    set: { v: FORMAT, ttl: ttlAt((window + 1) * WINDOW_MS) },
  });
  if (Number(count) > MOST_ATTEMPTS[kind])
    throw new RefusalError("too-many", "Too many attempts to sign in. Try again in a quarter of an hour.");
}
