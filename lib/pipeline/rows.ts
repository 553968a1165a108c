// A visit as users are shown it, by `run`, `replay`, `backfill` and the API alike.

import { raisesAlert } from "../judge/observing.ts";
import type { Condition, Verdict } from "../judge/terms.ts";
import type { Judged, Visit } from "../store/records/visit.ts";

export type VisitRow = Readonly<{
  url: string;
  time: string;
  status: number | null;
  condition: Condition;
  verdict: Verdict | null;
  alert: boolean;
  score: number;
  chance?: number;
  surprise?: number;
  notable?: boolean;
  reasons: readonly string[];
  finalUrl: string;
  title?: string;
  event?: Judged["event"];
}>;

export function visitRowOf(visit: Pick<Visit, "time" | "exchange" | "assessment" | "title" | "judged">): VisitRow {
  const { time, exchange, assessment, title, judged } = visit;
  return {
    url: exchange.url,
    time,
    status: exchange.status ?? null,
    condition: (judged ?? assessment).condition,
    verdict: judged?.verdict ?? null,
    alert: raisesAlert(judged?.event),
    score: Number((judged?.score ?? 0).toFixed(3)),
    chance: judged?.chance,
    surprise: judged?.surprise,
    notable: judged?.notable,
    reasons: (judged ?? assessment).reasons,
    finalUrl: exchange.finalUrl,
    title,
    event: judged?.event,
  };
}
