import { type Clock, SECOND_MS } from "../../ports/clock.ts";
import { type Inbox, QUEUE_LIMITS, type Queue } from "../../ports/queue.ts";
import { checkMessages } from "../limits.ts";
import {
  deleteKeys,
  type Edits,
  type Engine,
  first,
  justAfter,
  nextId,
  type Reader,
  SPACE,
  sortable,
  startingWith,
} from "./engine.ts";

type Message = Readonly<{ body: string; failures: number }>;

/** Doubles with each failure. */
const FIRST_RETRY_MS = 30 * SECOND_MS;

/** A message's id is the time at which it is ready and a serial number, so the ready ones are a range of keys. */
export function embeddedQueue(engine: Engine, clock: Clock): { queue: Queue; inbox: Inbox } {
  function enqueue(reader: Reader, edits: Edits, message: Message, delayMs = 0): void {
    const readyMs = Math.floor(clock.nowMs() + Math.max(0, delayMs));
    edits.set(`${SPACE.queue}${sortable(readyMs)}-${nextId(reader, edits)}`, JSON.stringify(message));
  }

  const queue: Queue = {
    async send(messages) {
      checkMessages(messages);
      if (messages.length === 0) return;
      await engine.write((reader, edits) => {
        for (const { body, delayMs } of messages) enqueue(reader, edits, { body, failures: 0 }, delayMs);
      });
    },
    redrive: () =>
      engine.write((reader, edits) => {
        const dead = [...reader.range(startingWith(SPACE.dead))];
        for (const { key, value } of dead) {
          edits.set(key, undefined);
          enqueue(reader, edits, { body: value, failures: 0 });
        }
        return dead.length;
      }),
  };

  const inbox: Inbox = {
    async peek(limit, after = "") {
      const ready = {
        low: justAfter(SPACE.queue + after),
        high: SPACE.queue + sortable(Math.floor(clock.nowMs()) + 1),
      };
      return engine
        .read((reader) => first(reader, ready, limit))
        .map(({ key, value }) => ({ id: key.slice(SPACE.queue.length), body: (JSON.parse(value) as Message).body }));
    },
    get: async (ids) =>
      engine.read((reader) =>
        ids.flatMap((id) => {
          const stored = reader.get(SPACE.queue + id);
          return stored === undefined ? [] : { id, body: (JSON.parse(stored) as Message).body };
        }),
      ),
    acknowledge: (ids) =>
      deleteKeys(
        engine,
        ids.map((id) => SPACE.queue + id),
      ),
    fail: (id) =>
      engine.write((reader, edits) => {
        const stored = reader.get(SPACE.queue + id);
        if (stored === undefined) return;
        const { body, failures }: Message = JSON.parse(stored);
        edits.set(SPACE.queue + id, undefined);
        if (failures + 1 >= QUEUE_LIMITS.tries) edits.set(SPACE.dead + id, body);
        else enqueue(reader, edits, { body, failures: failures + 1 }, FIRST_RETRY_MS * 2 ** failures);
      }),
  };

  return { queue, inbox };
}
