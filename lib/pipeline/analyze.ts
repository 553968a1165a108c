// The third stage: judges the visits after a resource's cursor, one commit each.
// The feed only wakes it, so a wake-up that comes twice or out of order does no harm.

import { isOutdated, needsPage, type Outcome, openProblem, step } from "../judge/step.ts";
import type { Page } from "../page/page.ts";
import { untilUncontested } from "../ports/errors.ts";
import { collect } from "../ports/many.ts";
import type { Key } from "../ports/table.ts";
import type { Home } from "../settings/home.ts";
import { commit, type Ledger, loadLedger, loadModel, saveModel, stampFor, visitAt } from "../store/ledger.ts";
import type { Incident } from "../store/records/incident.ts";
import { type Advice, mayBeUnjudged, type Visit, visitIdOfKey, visits, visitsOf } from "../store/records/visit.ts";
import { purgeIfRemoved } from "../store/removal.ts";
import { tendHistory } from "../store/retention.ts";
import { visitAgain } from "../store/schedule.ts";
import { loadPage, snapshotKey } from "../store/snapshots.ts";
import { adaptInterval } from "./adaptive.ts";
import { adviceOn, advisers } from "./advice.ts";
import { alertOf, reviseIncident } from "./incidents.ts";
import { judgedOf, observationOf } from "./observe.ts";
import { stepAndStore } from "./outcomes.ts";
import { replayHistory, upgradeModel } from "./relearn.ts";
import { saveVerdict } from "./verdict.ts";

type Stepped = Readonly<{ ledger: Ledger; outcome: Omit<Outcome, "model">; advice?: Advice; stamp?: string }>;

async function stepOver(home: Home, ledger: Ledger, visit: Visit, known: Page | undefined): Promise<Stepped> {
  const { table, blobs } = home;
  const { head, rules, resource } = ledger;
  const observe = (advice?: Advice) => observationOf(visit, advice, resource);
  // A page that is not kept is also read if calling it fine would need it.
  const mayNeedPage = visit.fleeting && needsPage(head.track, { ...observe(), accepted: true }, rules);
  if (!mayNeedPage && !needsPage(head.track, observe(), rules)) {
    const advice = await adviceOn(home, ledger, visit);
    return { ledger, advice, outcome: step({ track: head.track }, observe(advice), rules) };
  }

  const stamp = stampFor(ledger, visit.dueAt);
  const [loaded, page] = await Promise.all([loadModel(table, ledger, stamp), known ?? loadPage(blobs, visit)]);
  if (loaded.state === "lost") return stepOver(home, await replayHistory(home, ledger), visit, page);
  const advice = await adviceOn(home, ledger, visit, page);
  if (loaded.state === "stepped") return { ledger, advice, stamp, outcome: loaded.outcome };

  const observation = { ...observe(advice), page, fingerprint: page && visit.fingerprint };
  const state = { track: head.track, model: loaded.model };
  const { model, ...outcome } =
    visit.fleeting && page
      ? await stepAndStore(blobs, visit, state, observation, rules)
      : step(state, observation, rules);
  if (model) await saveModel(table, ledger, stamp, model, outcome);
  return { ledger, advice, outcome, stamp: model && stamp };
}

/** Nobody was told of a problem that only an archive showed, so nobody is told that it is over. */
async function isEndOfOldNews({ table }: Home, { closedAt, resourceId, shownAt }: Incident): Promise<boolean> {
  return closedAt !== undefined && (await visitAt(table, resourceId, shownAt))?.archive !== undefined;
}

async function judgeVisit(home: Home, before: Ledger, unjudged: Visit, page: Page | undefined): Promise<Ledger> {
  const { table, blobs } = home;
  const { ledger, outcome, advice, stamp } = await stepOver(home, before, unjudged, page);
  const { head } = ledger;
  const visit = { ...unjudged, judged: judgedOf(outcome, advice) };
  const { track, event, good, confirmAtMs } = outcome;

  // These can be done again, so they come before the commit that would keep them from being retried.
  await saveVerdict(table, unjudged, visit.judged);
  if (confirmAtMs !== undefined) await visitAgain(table, visit, confirmAtMs);
  for (const adviser of advisers) await adviser.afterVerdict?.(home, ledger, visit, good);
  if (good && ledger.collection.adaptive) {
    await adaptInterval(table, ledger.collection, { ...head, track, lastVisitAt: visit.time });
  }

  const incident = reviseIncident(ledger, { visit, open: openProblem(track), event });
  const after = await commit(table, ledger, {
    head: {
      cursor: visit.dueAt,
      visits: head.visits + 1,
      lastVisitAt: visit.time,
      condition: visit.judged.condition,
      verdict: visit.judged.verdict,
      lens: ledger.lens,
      track,
      model: stamp ?? head.model,
      goodAt: good ? visit.dueAt : head.goodAt,
    },
    visit,
    pageTitle: good ? visit.title : undefined,
    incident,
    writes:
      incident && event && !(await isEndOfOldNews(home, incident))
        ? [await alertOf(home, ledger, incident, visit, event.type)]
        : [],
  });
  const fleeting = visit.fleeting && snapshotKey(visit);
  if (fleeting) await blobs.deleteMany([fleeting]);
  await tendHistory(home, after);
  return after;
}

/** A visit that was under way when the link was replaced, or its selectors changed, says nothing of it now. */
async function passOver({ table }: Home, ledger: Ledger, visit: Visit): Promise<Ledger> {
  const reasons = ["The link was edited while this visit was under way."];
  const judged = { condition: visit.assessment.condition, verdict: "not-judged", score: 0, reasons } as const;
  await saveVerdict(table, visit, judged);
  return commit(table, ledger, { head: { cursor: visit.dueAt, visits: ledger.head.visits + 1 } });
}

/** `key` is that of a new visit's row. A caller that still holds the visit's page can spare it being read back. */
export function analyze(home: Home, key: Key, page?: Page): Promise<void> {
  const { table } = home;
  const woken = visitIdOfKey(key);
  return untilUncontested(async () => {
    let ledger = await loadLedger(table, woken.resourceId);
    if (!ledger) return purgeIfRemoved(home, woken.resourceId);
    if (isOutdated(ledger.head.track) && ledger.head.model !== undefined) ledger = await upgradeModel(home, ledger);
    if (woken.dueAt < (ledger.head.cursor ?? "")) {
      const late = await visits.get(table, woken);
      if (late && mayBeUnjudged(late)) ledger = await replayHistory(home, ledger, { alerting: true });
    }
    for (const visit of await collect(visits.all(table, visitsOf(woken.resourceId, ledger.head.cursor)))) {
      const { head, lens } = ledger;
      if (head.stale || (head.lens ?? lens) !== lens || (visit.archive && visit.dueAt > (head.cursor ?? ""))) {
        ledger = await replayHistory(home, ledger);
      }
      if (visit.dueAt <= (ledger.head.cursor ?? "")) continue;
      if (visit.lens !== lens) ledger = await passOver(home, ledger, visit);
      else ledger = await judgeVisit(home, ledger, visit, visit.dueAt === woken.dueAt ? page : undefined);
    }
  });
}
