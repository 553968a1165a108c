import type { JudgeThread } from "../judge/judge-thread.ts";
import type { EmbeddedPorts, Ports } from "../ports/ports.ts";
import type { Web } from "../web/contract.ts";
import type { Settings } from "./settings.ts";

/** Enough for work that asks no other server, such as judging a stored visit. */
export type OfflineHome = Ports & Readonly<{ settings: Settings; judgeThread?: JudgeThread }>;

/** Everything that a stage, a job or an operation works with, in either home. */
export type Home = OfflineHome & Readonly<{ web: Web }>;

export type EmbeddedHome = Home & EmbeddedPorts;
