export const QUEUE_LIMITS = { delayMs: 15 * 60_000, bodyBytes: 64 * 1024, tries: 5 } as const;

/** Messages arrive at least once, in any order. */
export interface Queue {
  /** Any number of messages. When it throws, some may have been sent. */
  send(messages: readonly Readonly<{ body: string; delayMs?: number }>[]): Promise<void>;
  /** Moves the dead letters back into the queue, and says how many there were. */
  redrive(): Promise<number>;
}

export type Received = Readonly<{ id: string; body: string }>;

/** The embedded home's side of the queue. On AWS, Lambda receives and calls the same stage. */
export interface Inbox {
  /**
   * The messages whose delay is over, oldest first, after the one with id `after`. Nothing is hidden from other
   * readers, so a killed process holds nothing back. The ids are of one length, and sort in this order.
   */
  peek(limit: number, after?: string): Promise<Received[]>;
  /** Those of these messages that are still in the queue, in the order given. */
  get(ids: readonly string[]): Promise<Received[]>;
  acknowledge(ids: readonly string[]): Promise<void>;
  /** Counts a failure and delays the message. After `QUEUE_LIMITS.tries` it becomes a dead letter. */
  fail(id: string): Promise<void>;
}
