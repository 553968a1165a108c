// The third stage: judges the visits after a link's cursor, one commit each.
// The feed only wakes it, so a wake-up that comes twice or out of order does no harm.

import { isOutdated, needsPage, type Outcome, openProblem, step } from "../judge/step.ts";
import type { Page } from "../page/page.ts";
import { untilUncontested } from "../ports/errors.ts";
import { collect } from "../ports/many.ts";
import type { Key } from "../ports/table.ts";
import type { OfflineHome } from "../settings/home.ts";
import { commit, type LinkState, loadLinkState, visitAt } from "../store/link-state.ts";
import { loadModel, saveModel, stampFor } from "../store/models.ts";
import type { Incident } from "../store/records/incident.ts";
import { type Advice, mayBeUnjudged, type Visit, visitIdOfKey, visits, visitsOf } from "../store/records/visit.ts";
import { purgeIfRemoved } from "../store/removal.ts";
import { applyRetention } from "../store/retention.ts";
import { visitAgain } from "../store/schedule.ts";
import { loadPage, snapshotKey } from "../store/snapshots.ts";
import { adaptInterval } from "./adaptive.ts";
import { adviceOn, advisers } from "./advice.ts";
import { alertOf, reviseIncident } from "./incidents.ts";
import { judgedOf, observationOf } from "./observe.ts";
import { stepAndStore } from "./outcomes.ts";
import { replayHistory, upgradeModel } from "./relearn.ts";
import { readAlike } from "./reread.ts";
import { saveVerdict } from "./verdict.ts";

type Stepped = Readonly<{ linkState: LinkState; outcome: Omit<Outcome, "model">; advice?: Advice; stamp?: string }>;

async function stepOver(
  home: OfflineHome,
  linkState: LinkState,
  visit: Visit,
  known: Page | undefined,
): Promise<Stepped> {
  const { table, blobs } = home;
  const { head, rules, link } = linkState;
  const observe = (advice?: Advice) => observationOf(visit, advice, link);
  // A page that is not kept is also read if calling it fine would need it.
  const mayNeedPage = visit.fleeting && needsPage(head.track, { ...observe(), accepted: true }, rules);
  if (!mayNeedPage && !needsPage(head.track, observe(), rules)) {
    const advice = await adviceOn(home, linkState, visit);
    return { linkState, advice, outcome: step({ track: head.track }, observe(advice), rules) };
  }

  const stamp = stampFor(linkState, visit.dueAt);
  const [loaded, page] = await Promise.all([loadModel(table, linkState, stamp), known ?? loadPage(blobs, visit)]);
  if (loaded.state === "lost") return stepOver(home, await replayHistory(home, linkState), visit, page);
  const advice = await adviceOn(home, linkState, visit, page);
  if (loaded.state === "stepped") return { linkState, advice, stamp, outcome: loaded.outcome };

  const lastGood = (): Promise<Visit | undefined> => visitAt(table, link.id, head.goodAt);
  const alike = await readAlike(blobs, visit, { model: loaded.model, page }, lastGood);
  const observation = { ...observe(advice), page: alike.page, fingerprint: page && visit.fingerprint };
  const state = { track: head.track, model: alike.model };
  const { model, ...outcome } =
    visit.fleeting && page
      ? await stepAndStore(blobs, visit, state, observation, rules)
      : ((await home.judgeThread?.step(state, observation, rules)) ?? step(state, observation, rules));
  if (model) await saveModel(table, linkState, stamp, model, outcome);
  return { linkState, advice, outcome, stamp: model && stamp };
}

/** Nobody was told of a problem that only an archive showed, so nobody is told that it is over. */
async function isEndOfOldNews({ table }: OfflineHome, { closedAt, resourceId, shownAt }: Incident): Promise<boolean> {
  return closedAt !== undefined && (await visitAt(table, resourceId, shownAt))?.archive !== undefined;
}

async function judgeVisit(
  home: OfflineHome,
  before: LinkState,
  unjudged: Visit,
  page: Page | undefined,
): Promise<LinkState> {
  const { table, blobs } = home;
  const { linkState, outcome, advice, stamp } = await stepOver(home, before, unjudged, page);
  const { head } = linkState;
  const visit = { ...unjudged, judged: judgedOf(outcome, advice) };
  const { track, event, good, confirmAtMs } = outcome;

  // These can be done again, so they come before the commit that would keep them from being retried.
  await saveVerdict(table, unjudged, visit.judged);
  if (confirmAtMs !== undefined) await visitAgain(table, visit, confirmAtMs);
  for (const adviser of await advisers()) await adviser.afterVerdict?.(home, linkState, visit, good);
  if (good && linkState.collection.adaptive) {
    await adaptInterval(table, linkState.collection, { ...head, track, lastVisitAt: visit.time });
  }

  const incident = reviseIncident(linkState, { visit, open: openProblem(track), event });
  const after = await commit(table, linkState, {
    head: {
      cursor: visit.dueAt,
      visits: head.visits + 1,
      lastVisitAt: visit.time,
      condition: visit.judged.condition,
      verdict: visit.judged.verdict,
      lens: linkState.watchKey,
      track,
      model: stamp ?? head.model,
      goodAt: good ? visit.dueAt : head.goodAt,
    },
    visit,
    pageTitle: good ? visit.title : undefined,
    incident,
    writes:
      incident && event && !(await isEndOfOldNews(home, incident))
        ? [await alertOf(home, linkState, incident, visit, event.type)]
        : [],
  });
  const fleeting = visit.fleeting && snapshotKey(visit);
  if (fleeting) await blobs.deleteMany([fleeting]);
  await applyRetention(home, after);
  return after;
}

/** A visit that was under way when the link was replaced, or its selectors changed, says nothing of it now. */
async function passOver({ table }: OfflineHome, linkState: LinkState, visit: Visit): Promise<LinkState> {
  const reasons = ["The link was edited while this visit was under way."];
  const judged = { condition: visit.assessment.condition, verdict: "not-judged", score: 0, reasons } as const;
  await saveVerdict(table, visit, judged);
  return commit(table, linkState, { head: { cursor: visit.dueAt, visits: linkState.head.visits + 1 } });
}

/** `key` is that of a new visit's row. A caller that still holds the visit's page can spare it being read back. */
export function analyze(home: OfflineHome, key: Key, page?: Page): Promise<void> {
  const { table } = home;
  const woken = visitIdOfKey(key);
  return untilUncontested(async () => {
    let linkState = await loadLinkState(table, woken.resourceId);
    if (!linkState) return purgeIfRemoved(home, woken.resourceId);
    if (isOutdated(linkState.head.track) && linkState.head.model !== undefined) {
      // A wake-up that comes twice must not raise again the problem for which a curator stopped the link.
      if (linkState.link.paused && woken.dueAt <= (linkState.head.cursor ?? "")) return;
      linkState = await upgradeModel(home, linkState);
    }
    if (woken.dueAt < (linkState.head.cursor ?? "")) {
      const late = await visits.get(table, woken);
      if (late && mayBeUnjudged(late)) linkState = await replayHistory(home, linkState, { alerting: true });
    }
    for (const visit of await collect(visits.all(table, visitsOf(woken.resourceId, linkState.head.cursor)))) {
      const { head, watchKey } = linkState;
      if (head.stale || (head.lens ?? watchKey) !== watchKey || (visit.archive && visit.dueAt > (head.cursor ?? ""))) {
        linkState = await replayHistory(home, linkState);
      }
      if (visit.dueAt <= (linkState.head.cursor ?? "")) continue;
      if (visit.lens !== watchKey) linkState = await passOver(home, linkState, visit);
      else linkState = await judgeVisit(home, linkState, visit, visit.dueAt === woken.dueAt ? page : undefined);
    }
  });
}
