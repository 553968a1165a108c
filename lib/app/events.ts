// Lets a feature act on what has happened in a collection, without the code where it happened knowing that feature.
import type { InCollection } from "./operation.ts";

/** The description is for whoever debugs. Events are told apart by identity. */
export type AppEvent = Readonly<{ description: string }>;

export type Listener = Readonly<{ type: "listener"; event: AppEvent; run(context: InCollection): Promise<unknown> }>;

export const COLLECTION_MADE: AppEvent = { description: "A collection has been made." };

export const FIRST_CHECK_FOUND_PROBLEMS: AppEvent = {
  description: "A collection has problems that await confirmation. This is said again and again while it does.",
};

/** Export the listener from the feature's operations, where the registry finds it. */
export const listenFor = (event: AppEvent, run: Listener["run"]): Listener => ({ type: "listener", event, run });

/** Runs the event's listeners in turn. One that fails makes the announcing operation fail. */
export async function announce(event: AppEvent, context: InCollection): Promise<void> {
  // The registry imports the operations that announce, so it cannot be imported at the top.
  const { listeners } = await import("./registry.ts");
  for (const listener of listeners) if (listener.event === event) await listener.run(context);
}
