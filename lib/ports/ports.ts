import type { Blobs } from "./blobs.ts";
import type { Clock } from "./clock.ts";
import type { Finding } from "./findings.ts";
import type { Mail, Topic } from "./mail.ts";
import type { Inbox, Queue } from "./queue.ts";
import type { Feed, Table } from "./table.ts";

type Line = (message: string, details?: Record<string, unknown>) => void;
export type Log = Readonly<{ info: Line; warn: Line; error: Line }>;

/** All that the stages know of the place they run in. */
export type Ports = Readonly<{
  table: Table;
  blobs: Blobs;
  queue: Queue;
  clock: Clock;
  log: Log;
  /** Absent on AWS until a sender is set. */
  mail?: Mail;
  topic?: Topic;
  /** The doctor's checks of what lies behind these ports: the machine, or the AWS account. */
  inspect?: () => Promise<Finding[]>;
  /** Set while an HTTP request is being answered, which cannot wait for long work as a command or a job can. */
  isInRequest?: boolean;
}>;

/** The embedded home also pulls its own queue and feed. */
export type EmbeddedPorts = Ports & Readonly<{ inbox: Inbox; feed: Feed; close(): Promise<void> }>;
