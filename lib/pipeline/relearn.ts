// Rebuilds a link's model by replaying its stored visits through the same step that judged them.

import { isDeepStrictEqual } from "node:util";
import { isOtherContent } from "../judge/incident.ts";
import { raisesAlert } from "../judge/observing.ts";
import { decodeModel, needsPage, openProblem, type State, step } from "../judge/step.ts";
import { meansFine } from "../judge/terms.ts";
import { untilUncontested } from "../ports/errors.ts";
import { collect, mapLimited } from "../ports/many.ts";
import type { Ports } from "../ports/ports.ts";
import { rowExists } from "../ports/table.ts";
import { commit, type LinkState, loadLinkState, visitAt } from "../store/link-state.ts";
import { saveModel, stampFor } from "../store/models.ts";
import { checkpoints } from "../store/records/checkpoint.ts";
import type { Incident } from "../store/records/incident.ts";
import { type Visit, visits, visitsOf } from "../store/records/visit.ts";
import { visitAgain } from "../store/schedule.ts";
import { loadPage } from "../store/snapshots.ts";
import { advisers } from "./advice.ts";
import { alertOf, type Finding, reviseIncident } from "./incidents.ts";
import { judgedOf, observationOf } from "./observe.ts";
import { stepWithoutPage } from "./outcomes.ts";
import { readAlike } from "./reread.ts";

type Replayed = {
  state: State;
  /** The visits as the replay judged them, in order of time. */
  judged: Visit[];
  good?: Visit;
  /** The last time that an incident opened, changed or closed. */
  turn?: Omit<Finding, "open">;
  confirmAtMs?: number;
};

const isAbnormalContent = ({ judged }: Visit): boolean =>
  judged?.condition === "ok" && (judged.verdict === "abnormal-content" || judged.verdict === "topic-shift");

/**
 * The visits of each unbroken run of abnormal content that a curator has confirmed, or has yet to decide on. Other
 * weights or another threshold may not clear them.
 */
function upheldIn(history: readonly Visit[], open: Incident | undefined): Set<Visit> {
  const runs: Visit[][] = [[]];
  for (const visit of history) {
    if (isAbnormalContent(visit)) runs.at(-1)?.push(visit);
    else if (visit.judged?.verdict !== "not-judged") runs.push([]);
  }
  function isUpheld(run: readonly Visit[]): boolean {
    const label = run.findLast((visit) => visit.label)?.label?.label;
    return label ? !meansFine(label) : run.some(({ dueAt }) => dueAt === open?.shownAt);
  }
  return new Set(runs.filter(isUpheld).flat());
}

/** Features before version 5 let a mild change become normal by lasting. The curator was told so, and is not asked again. */
const hadSettled = ({ archive, judged }: Visit): boolean =>
  archive === undefined && judged?.event === "settled" && judged.verdict === "normal-change";

async function replay(
  { blobs }: Ports,
  { rules, link, incident }: LinkState,
  history: readonly Visit[],
  from: State = {},
): Promise<Replayed> {
  const replayed: Replayed = { state: from, judged: [] };
  const upheld = upheldIn(history, incident);
  for (const stored of history) {
    const { state } = replayed;
    const advice = stored.judged?.advice;
    const beforeAdding = stored.archive !== undefined && stored.time < link.addedAt;
    const seen = observationOf(stored, advice, link);
    const accepted = seen.accepted || hadSettled(stored);
    const observation = { ...seen, beforeAdding, accepted, upheld: upheld.has(stored) };
    const wanted = needsPage(state.track, observation, rules);
    const page = wanted ? await loadPage(blobs, stored) : undefined;
    const alike = await readAlike(blobs, stored, { model: state.model, page }, () => replayed.good);
    const outcome =
      wanted && !page
        ? await stepWithoutPage(blobs, stored, state, observation, rules)
        : step({ ...state, model: alike.model }, { ...observation, page: alike.page }, rules);
    const visit = { ...stored, judged: judgedOf(outcome, advice) };
    replayed.state = { track: outcome.track, model: outcome.model ?? state.model };
    replayed.confirmAtMs = outcome.confirmAtMs;
    replayed.judged.push(visit);
    if (outcome.good) replayed.good = visit;
    if (outcome.event) replayed.turn = { visit, event: outcome.event };
  }
  return replayed;
}

/**
 * Stores the replay's verdicts on archived captures and late visits. A live visit keeps the verdict that the curator
 * has already seen.
 */
async function saveVerdicts({ table }: Ports, history: readonly Visit[], judged: readonly Visit[]): Promise<void> {
  const changed = judged.filter((visit, i) => {
    const stored = history[i]?.judged;
    return !stored || (visit.archive !== undefined && !visit.label && !isDeepStrictEqual(stored, plain(visit.judged)));
  });
  await mapLimited(changed, 50, (visit) =>
    table.update(visits.key(visit), { set: { judged: visit.judged } }, rowExists),
  );
}

/** As the table would give it back: without its undefined fields. */
const plain = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** The checkpoint stands in for the visits that were thinned. Captures from that time are judged among themselves. */
async function replayKept(
  ports: Ports,
  linkState: LinkState,
  watchKeys: readonly string[],
  history: readonly Visit[],
): Promise<Replayed> {
  const { table } = ports;
  const { resourceId } = linkState.head;
  const stored = await checkpoints.get(table, { resourceId, stage: "in-force" });
  const checkpoint = stored?.lens !== undefined && watchKeys.includes(stored.lens) ? stored : undefined;
  const through = checkpoint?.through ?? "";
  const early = history.filter(({ dueAt, archive }) => dueAt <= through && archive !== undefined);
  if (early.some(({ judged }) => !judged))
    await saveVerdicts(ports, early, (await replay(ports, linkState, early)).judged);

  // A model that was made with other features cannot be read. The visits that thinning kept then stand in for it.
  const model = checkpoint?.model && decodeModel(checkpoint.model);
  const recent = history.filter(({ dueAt }) => !model || dueAt > through);
  const replayed = await replay(ports, linkState, recent, model && { track: checkpoint?.track, model });
  await saveVerdicts(ports, recent, replayed.judged);
  // The next checkpoint was taken from a history that has changed since.
  await table.delete(checkpoints.key({ resourceId, stage: "next" }));
  return { ...replayed, good: replayed.good ?? history.find(({ dueAt }) => dueAt === checkpoint?.goodAt) };
}

/**
 * New selectors start a page's habit afresh, and whatever it shows next is taken for good. So a page that is wrong, or
 * suspected of it, goes on being judged by what was learnt of it through the old ones.
 */
function inheritedWatchKeys({ head, incident, watchKey, link }: LinkState, past: readonly Visit[]): string[] {
  const isWrong = (incident && incident.problem !== "changed") || head.track?.suspicion !== undefined;
  if (!isWrong && head.lens !== watchKey) return [];
  const shown = past.find(({ dueAt }) => dueAt === incident?.shownAt);
  const wanted = [...(head.inherited ?? []), ...(isWrong ? [head.lens, shown?.lens] : [])];
  const here = new Set(past.filter(({ exchange }) => exchange.url === link.url).map((visit) => visit.lens));
  return [...here].filter((other) => other !== watchKey && wanted.includes(other));
}

/** What a replay makes of the incident. An event counts only if it came after the visit that the incident shows. */
function incidentAfter(linkState: LinkState, { state, judged, turn }: Replayed): Incident | undefined {
  const open = openProblem(state.track);
  const { incident } = linkState;
  const shown = judged.find(({ dueAt }) => dueAt === incident?.shownAt);
  const coversShown = ({ dueAt, fingerprint }: Visit): boolean =>
    shown !== undefined && (dueAt >= shown.dueAt || (fingerprint !== undefined && fingerprint === shown.fingerprint));
  const fine = judged.findLast((visit) => visit.label && meansFine(visit.label.label) && coversShown(visit));
  if (fine && open === undefined) return reviseIncident(linkState, { visit: fine, open, accepted: true });
  const isLater = turn !== undefined && incident !== undefined && turn.visit.dueAt > incident.shownAt;
  if (open === incident?.problem && !isLater) return undefined;
  // Other weights may give the same page another verdict. What a curator has decided about that page still holds.
  const isSamePage = !isLater || (shown?.fingerprint !== undefined && turn.visit.fingerprint === shown.fingerprint);
  if (
    incident &&
    open &&
    shown &&
    isSamePage &&
    isAbnormalContent(shown) &&
    isOtherContent(incident.problem) &&
    isOtherContent(open)
  ) {
    return { ...incident, problem: open, reasons: shown.judged?.reasons ?? incident.reasons };
  }
  if (turn && (open !== undefined || turn.visit.dueAt >= (incident?.shownAt ?? ""))) {
    return reviseIncident(linkState, { ...turn, open });
  }
  const last = judged.at(-1);
  return last && reviseIncident(linkState, { visit: last, open });
}

/**
 * Replays everything up to the cursor, and any captures after it. No mail is sent, unless `alerting` and the replay
 * confirms a problem that nobody has been told of.
 */
export async function replayHistory(ports: Ports, linkState: LinkState, { alerting = false } = {}): Promise<LinkState> {
  const { table } = ports;
  const { link, head, watchKey } = linkState;
  const all = await collect(visits.all(table, visitsOf(link.id)));
  const cursor = all.findLast(({ dueAt, archive }) => archive !== undefined || dueAt <= (head.cursor ?? ""))?.dueAt;
  const past = all.filter(({ dueAt }) => dueAt <= (cursor ?? ""));
  const inherited = inheritedWatchKeys(linkState, past);
  const watchKeys = [watchKey, ...inherited];
  const history = past
    .filter((visit) => watchKeys.includes(visit.lens))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));

  const replayed = await replayKept(ports, linkState, watchKeys, history);
  const { state, judged, good, turn, confirmAtMs } = replayed;
  const stamp = state.model && stampFor(linkState, `replay of ${past.length}`);
  if (state.model && stamp) await saveModel(table, linkState, stamp, state.model);

  for (const adviser of await advisers()) await adviser.afterReplay?.(ports, linkState);
  const last = judged.at(-1);
  if (last && confirmAtMs !== undefined) await visitAgain(table, last, confirmAtMs);
  const open = openProblem(state.track);
  const incident = incidentAfter({ ...linkState, head: { ...head, goodAt: good?.dueAt } }, replayed);
  const event = turn?.event?.type;
  const news = alerting && incident && open !== undefined && turn && event && raisesAlert(event);

  return commit(table, linkState, {
    head: {
      cursor: cursor ?? head.cursor,
      visits: Math.max(head.visits, past.length),
      lastVisitAt: last?.time,
      condition: last?.judged?.condition,
      verdict: last?.judged?.verdict,
      lens: watchKey,
      inherited: inherited.length > 0 ? inherited : undefined,
      track: state.track,
      model: stamp,
      goodAt: good?.dueAt,
      stale: undefined,
    },
    visit: last,
    pageTitle: good?.title,
    incident,
    writes: news ? [await alertOf(ports, linkState, incident, turn.visit, event)] : [],
  });
}

/**
 * Learns a link again that was learnt with other features. The curator is told only of a problem that no incident is
 * open for. A link of which no copies are kept has nothing to be learnt from, so it keeps its track and drops its model.
 */
export async function upgradeModel(ports: Ports, linkState: LinkState): Promise<LinkState> {
  const { table, blobs } = ports;
  const { resourceId, goodAt, cursor } = linkState.head;
  const good = await visitAt(table, resourceId, goodAt);
  if (good && (await loadPage(blobs, good))) return replayHistory(ports, linkState, { alerting: !linkState.incident });
  return commit(table, linkState, { head: { model: undefined }, visit: await visitAt(table, resourceId, cursor) });
}

/** Silently rebuilds a link's model, after captures were added to its history or a visit was labelled. */
export function relearn(ports: Ports, resourceId: string): Promise<void> {
  return untilUncontested(async () => {
    const linkState = await loadLinkState(ports.table, resourceId);
    if (linkState) await replayHistory(ports, linkState);
  });
}
