// The functions wrap their stages in these, which note when the doctor's canary passes. No stage knows of it.
import type { Blobs } from "../ports/blobs.ts";
import { guardPassed, messageOf } from "../ports/errors.ts";
import type { Ports } from "../ports/ports.ts";
import type { Queue } from "../ports/queue.ts";
import { type Fields, rowExists } from "../ports/table.ts";
import { type TracedStage, traces } from "../store/canary.ts";
import { isCanary } from "../store/records/collection.ts";
import { visitIdOfKey } from "../store/records/visit.ts";
import { parseOrders } from "../store/schedule.ts";
import type { analyze } from "./analyze.ts";
import type { fetchVisit } from "./fetch.ts";

const note = ({ table }: Ports, id: string, set: Fields): Promise<boolean> =>
  guardPassed(table.update(traces.key({ id }), { set }, rowExists));

const notePassing = (ports: Ports, id: string, stage: TracedStage): Promise<boolean> =>
  note(ports, id, { [stage]: ports.clock.nowMs() });

/** Notes that the canary has come through `stage`, and then any error of the work that follows. */
async function after<T>(ports: Ports, id: string, stage: TracedStage, work: () => Promise<T>): Promise<T> {
  try {
    await notePassing(ports, id, stage);
    return await work();
  } catch (error) {
    // The table may be what failed. The doctor then finds the stage by its silence, so that second error is dropped.
    await note(ports, id, { error: messageOf(error).slice(0, 1000) }).catch(() => {});
    throw error;
  }
}

/** The queue through which dispatch sends. */
export const tracedQueue = (ports: Ports): Queue => ({
  ...ports.queue,
  async send(messages) {
    await ports.queue.send(messages);
    const ids = messages.flatMap(({ body }) => parseOrders(body).map(({ resourceId }) => resourceId));
    for (const id of ids.filter(isCanary)) await notePassing(ports, id, "schedule");
  },
});

/** Fetch has got the page when it comes to store the snapshot. */
const tracedBlobs = (ports: Ports, id: string): Blobs => ({
  ...ports.blobs,
  async put(key, bytes) {
    await notePassing(ports, id, "fetch");
    await ports.blobs.put(key, bytes);
    await notePassing(ports, id, "s3");
  },
});

export const tracedFetch =
  (stage: typeof fetchVisit): typeof fetchVisit =>
  (home, order, options) => {
    const id = order.resourceId;
    if (!isCanary(id)) return stage(home, order, options);
    return after(home, id, "queue", () => stage({ ...home, blobs: tracedBlobs(home, id) }, order, options));
  };

export const tracedAnalyze =
  (stage: typeof analyze): typeof analyze =>
  async (home, key) => {
    const id = visitIdOfKey(key).resourceId;
    if (!isCanary(id)) return stage(home, key);
    await after(home, id, "stream", () => stage(home, key));
    await notePassing(home, id, "analyze");
  };
