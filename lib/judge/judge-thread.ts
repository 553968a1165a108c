// Takes the judge's step in another thread while many pages are coming. Either thread calls the same `step`.
import { jsonOfPage } from "../page/json.ts";
import { HelperThread } from "../ports/helper-thread.ts";
import type { Observation, Rules } from "./contract.ts";
import type { Outcome, State } from "./step.ts";

export type StepRequest = Readonly<{ state: State; observation: Observation; pageJson: string; rules: Rules }>;

/** Larger pages are not copied, so that they take no more memory than they must. */
const MOST_BODY_BYTES = 1024 * 1024;

export class JudgeThread {
  readonly #thread: HelperThread<StepRequest, Outcome>;

  constructor(entry = new URL("./judging-thread.js", import.meta.url)) {
    this.#thread = new HelperThread(entry);
  }

  /** Gives nothing if the caller is to take the step itself. */
  async step(state: State, { page, ...observation }: Observation, rules: Rules): Promise<Outcome | undefined> {
    if (page?.kind !== "html" || page.bodyBytes > MOST_BODY_BYTES) return undefined;
    return this.#thread.ask(() => ({ state, observation, pageJson: jsonOfPage(page), rules }));
  }

  close(): Promise<void> {
    return this.#thread.close();
  }
}
