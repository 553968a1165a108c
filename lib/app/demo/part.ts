// How a feature adds to the demonstration.
import type { Home } from "../../settings/home.ts";
import type { WireRequest } from "../../web/wire/transport.ts";
import type { Call } from "../registry.ts";
import type { Answer } from "./page.ts";
import type { DEMO_COLLECTIONS } from "./sites.ts";

type Started = Readonly<{ id: string }>;

export type DemoContext = Readonly<{
  home: Home;
  call: Call;
  /** The collections' ids. */
  ids: Readonly<Record<keyof typeof DEMO_COLLECTIONS, string>>;
  /** Waits until a job that was just started has ended. */
  finish(started: Started | Promise<Started>): Promise<void>;
}>;

/** What a curator does after the visits of a day. The key is how many days before today that is. */
export type DemoSteps = Readonly<Record<number, (context: DemoContext) => Promise<unknown>>>;

export type DemoPart = Readonly<{
  /** For sites of the feature's own. It answers with nothing for any other address. */
  answer?(request: WireRequest, nowMs: number): Answer | undefined;
  /** The outside services that it needs to have set. They too are asked only through the made-up web. */
  services?: Home["settings"]["services"];
  steps: DemoSteps;
}>;

/** The steps of a feature that only has to work something out for each collection, on the last day. */
export const atTheEnd = (act: (context: DemoContext, id: string) => Promise<unknown>): DemoSteps => ({
  async 0(context) {
    for (const id of Object.values(context.ids)) await act(context, id);
  },
});
