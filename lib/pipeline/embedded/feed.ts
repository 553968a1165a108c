// Plays the part of the table's stream on one machine.

import { notify } from "../../alerts/send.ts";
import { messageOf, StoreUnavailableError } from "../../ports/errors.ts";
import { mapLimited } from "../../ports/many.ts";
import type { Key, Stage } from "../../ports/table.ts";
import type { EmbeddedHome } from "../../settings/home.ts";
import { heads } from "../../store/records/head.ts";
import { visitIdOfKey } from "../../store/records/visit.ts";
import { analyze } from "../analyze.ts";

const PAGE_SIZE = 1000;

async function drain(home: EmbeddedHome, stage: Stage, handle: (key: Key) => Promise<unknown>): Promise<void> {
  for (let more = true; more; ) {
    const wakeUps = await home.feed.peek(stage, PAGE_SIZE);
    if (wakeUps.length === 0) return;
    await mapLimited(wakeUps, 32, async ({ key }) => {
      try {
        await handle(key);
      } catch (error) {
        if (error instanceof StoreUnavailableError) throw error;
        // Dropping the wake-up loses nothing: the link's next visit, or the next sweep, takes the work up again.
        home.log.error(`The ${stage} stage failed on ${key.pk} ${key.sk}: ${messageOf(error)}`, { error });
      }
    });
    await home.feed.acknowledge(
      stage,
      wakeUps.map(({ id }) => id),
    );
    more = wakeUps.length === PAGE_SIZE;
  }
}

/** The worker judges each visit as soon as it has fetched it, so most wake-ups find nothing to do. One read tells. */
async function analyzeUnlessJudged(home: EmbeddedHome, key: Key): Promise<void> {
  const { resourceId, dueAt } = visitIdOfKey(key);
  if ((await heads.get(home.table, { resourceId }))?.cursor !== dueAt) await analyze(home, key);
}

export async function drainFeed(home: EmbeddedHome): Promise<void> {
  await drain(home, "analyze", (key) => analyzeUnlessJudged(home, key));
  await drain(home, "notify", (key) => notify(home, key));
}
