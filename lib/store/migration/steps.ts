// The steps that bring a store of an earlier format up to date. To add one, append it to the list.
import type { Ports } from "../../ports/ports.ts";
import { updateSteps } from "../catalogue/update.ts";
import { moveCitations } from "../citations/migrate.ts";
import { shardMemberships } from "../memberships.ts";

/**
 * A step is run once for each collection, and again for each that a restore brings in, whatever the backup's format.
 * - It may be killed at any point and is then started again from its last checkpoint, and two processes may run it at
 *   once. So doing any part of it twice must do no harm.
 * - On AWS the product is in use meanwhile. So its writes need guards, and the product must also read what it has not
 *   reached yet. No function of the earlier version is still running by the time that it starts.
 */
export type MigrationStep = Readonly<{
  /** Stored, so it cannot change. */
  name: string;
  /** What it is doing, for the person who waits. */
  label: string;
  /** Must yield at least once a minute. `count` is how many things it has dealt with since the last yield. */
  run(ports: Ports, collectionId: string, checkpoint?: string): AsyncGenerator<{ count: number; checkpoint?: string }>;
}>;

export const MIGRATION_STEPS: readonly MigrationStep[] = [
  {
    name: "shard-memberships",
    label: "moving addresses",
    async *run({ table }, collectionId) {
      for await (const count of shardMemberships(table, collectionId)) yield { count };
    },
  },
  {
    name: "build-catalogue",
    label: "indexing links",
    async *run(ports, collectionId) {
      for await (const count of updateSteps(ports, collectionId)) yield { count };
    },
  },
  { name: "move-citations", label: "moving citations", run: moveCitations },
];
