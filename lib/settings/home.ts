import type { EmbeddedPorts, Ports } from "../ports/ports.ts";
import type { Web } from "../web/contract.ts";
import type { Settings } from "./settings.ts";

/** Everything that a stage, a job or an operation works with, in either home. */
export type Home = Ports & Readonly<{ web: Web; settings: Settings }>;

export type EmbeddedHome = Home & EmbeddedPorts;
