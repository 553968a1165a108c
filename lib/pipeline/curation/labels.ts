// A curator's word on a visit. "Fine" makes what the visit saw the page's new normal.
import { accept, openProblem } from "../../judge/step.ts";
import { type Label, meansFine } from "../../judge/terms.ts";
import { iso } from "../../ports/clock.ts";
import { RefusalError, untilUncontested } from "../../ports/errors.ts";
import type { Ports } from "../../ports/ports.ts";
import { rowExists } from "../../ports/table.ts";
import { commit, type LinkState, requireLinkState, visitAt } from "../../store/link-state.ts";
import { loadModel, saveModel, stampFor } from "../../store/models.ts";
import { type Visit, type VisitId, visits } from "../../store/records/visit.ts";
import { loadPage } from "../../store/snapshots.ts";
import { observationOf } from "../observe.ts";
import { replayHistory } from "../relearn.ts";
import { learnFromLabel } from "./feedback.ts";

/** The latest visit needs no replay of the history: one more step accepts it. */
async function acceptVisit(ports: Ports, linkState: LinkState, visit: Visit): Promise<void> {
  const { table, blobs, clock } = ports;
  const { head, rules, incident } = linkState;
  const isLatest = visit.dueAt === head.cursor && visit.lens === head.lens && !head.stale;
  const [loaded, page] = isLatest ? await Promise.all([loadModel(table, linkState), loadPage(blobs, visit)]) : [];
  if (loaded?.state !== "ready" || (visit.fingerprint !== undefined && !page)) {
    // The replay may send an alert, because a later page can be wrong even when it is compared with the accepted one.
    await replayHistory(ports, linkState, { alerting: true });
    return;
  }
  const { track, model, condition, good, judgement } = accept(
    { track: head.track, model: loaded.model },
    { ...observationOf(visit, visit.judged?.advice), page },
    rules,
  );
  const stamp = stampFor(linkState, "accepted");
  if (model) await saveModel(table, linkState, stamp, model);
  const closes = incident && openProblem(track) === undefined;
  await commit(table, linkState, {
    head: {
      track,
      condition,
      verdict: judgement.verdict,
      model: model ? stamp : head.model,
      goodAt: good ? visit.dueAt : head.goodAt,
    },
    visit,
    incident: closes ? { ...incident, closedAt: iso(clock.nowMs()), resolution: "fine" } : undefined,
  });
}

export type Labelling = Readonly<{
  /** Undefined takes the label away. */
  label: Label | undefined;
  by: string;
  /** Leaves the replay that taking back "fine" needs until the next visit, for a caller that reopens the incident itself. */
  lazily?: boolean;
}>;

export async function labelVisit(ports: Ports, id: VisitId, { label, by, lazily }: Labelling): Promise<Visit> {
  const { table, clock } = ports;
  const before = await visits.get(table, id);
  if (!before?.judged) throw new RefusalError("not-found", "There is no such visit, or it has not been judged yet.");
  const visit = { ...before, label: label && { label, by, at: iso(clock.nowMs()) } };
  await table.update(visits.key(id), { set: { label: visit.label } }, rowExists);
  await learnFromLabel(table, visit);

  const isFine = label !== undefined && meansFine(label);
  const wasFine = before.label !== undefined && meansFine(before.label.label);
  if (!isFine && !wasFine) return visit;
  await untilUncontested(async () => {
    const linkState = await requireLinkState(table, id.resourceId);
    if (isFine) return acceptVisit(ports, linkState, visit);
    if (!lazily) return replayHistory(ports, linkState);
    const latest = await visitAt(table, id.resourceId, linkState.head.cursor);
    const { condition, verdict } = latest?.judged ?? linkState.head;
    return commit(table, linkState, { head: { stale: true, condition, verdict }, visit: latest });
  });
  return visit;
}
