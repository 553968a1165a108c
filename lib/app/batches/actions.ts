// What each kind of batch does to one link, and how that is undone. Doing a step a second time changes nothing more.
import { changedSince, type Decision, decide, undoDecision } from "../../pipeline/curation/decisions.ts";
import { replaceUrl, restoreUrl, setPaused } from "../../pipeline/curation/triage.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import { requireLinkState, visitAt } from "../../store/link-state.ts";
import { type Incident, incidents } from "../../store/records/incident.ts";
import { type Link, linkRecords } from "../../store/records/link.ts";
import { parsePublicId } from "../../store/records/visit.ts";
import { removeLink } from "../../store/removal.ts";
import { makeDue, orderVisits } from "../../store/schedule.ts";
import { writeActivity } from "../activity.ts";
import type { Action, Batch, Target } from "./record.ts";

const REMOVED = "That link has been removed.";
const NOT_STANDING = "That decision does not stand on this link: it was refused, undone or followed by another.";

type Step = (home: Home, batch: Batch, target: Target, by: string) => Promise<unknown>;

export type Steps = Readonly<{
  /** What follows a name, as in "called 3 links fine". */
  did(what: string, terms: Pick<Batch, "until" | "find" | "replace">): string;
  act: Step;
  undo?: Step;
  /** Each step rewrites the collection's training set, so side by side they would only get in each other's way. */
  inTurn?: true;
}>;

async function linkOf({ table }: Home, { id }: Target): Promise<Link> {
  const link = await linkRecords.get(table, { id });
  if (!link) throw new RefusalError("not-found", REMOVED);
  return link;
}

async function incidentOf({ table }: Home, { id }: Target): Promise<Incident> {
  const resourceId = parsePublicId(id)?.resourceId;
  const incident = resourceId && (await incidents.get(table, { resourceId, id }));
  if (!incident) throw new RefusalError("not-found", REMOVED);
  return incident;
}

async function hasChangedSince(
  { table }: Home,
  { resourceId, shownAt, triage }: Incident,
  seenAt: string,
): Promise<boolean> {
  return (triage?.at ?? "") > seenAt || ((await visitAt(table, resourceId, shownAt))?.time ?? "") > seenAt;
}

const deciding = (decisionOf: (batch: Batch) => Decision): Pick<Steps, "act" | "undo"> => ({
  async act(home, batch, target) {
    const incident = await incidentOf(home, target);
    if (incident.triage?.id !== batch.id && (await hasChangedSince(home, incident, batch.seenAt ?? batch.at)))
      throw changedSince(incident);
    await decide(home, incident, decisionOf(batch), batch);
  },
  async undo(home, batch, target, by) {
    const incident = await incidentOf(home, target);
    if (incident.triage?.id !== batch.id) throw new RefusalError("conflict", NOT_STANDING);
    await undoDecision(home, incident, by);
  },
});

const pausing = (paused: boolean): Pick<Steps, "act" | "undo"> => ({
  act: (home, batch, { id }) => setPaused(home, id, paused, batch),
  async undo(home, batch, target, by) {
    if ((await linkOf(home, target)).pauseId !== batch.id) throw new RefusalError("conflict", NOT_STANDING);
    await setPaused(home, target.id, !paused, { by });
  },
});

export const STEPS: Readonly<Record<Action, Steps>> = {
  fine: { did: (what) => `called ${what} fine`, ...deciding(() => ({ action: "fine" })), inTurn: true },
  problem: { did: (what) => `called ${what} a real problem`, ...deciding(() => ({ action: "problem" })), inTurn: true },
  snooze: {
    did: (what, { until = "" }) => `snoozed ${what} until ${until.slice(0, 10)}`,
    ...deciding(({ until = "" }) => ({ action: "snooze", until })),
  },
  stop: { did: (what) => `stopped watching ${what}`, ...deciding(() => ({ action: "stop" })) },
  pause: { did: (what) => `paused ${what}`, ...pausing(true) },
  resume: { did: (what) => `resumed ${what}`, ...pausing(false) },
  remove: {
    did: (what) => `removed ${what}`,
    // Each link gets its own entry, since nothing else will be left to say what it was.
    async act(home, { id: batchId, by, at }, { id, url, collectionId = "" }) {
      await removeLink(home, id);
      await writeActivity(home.table, {
        collectionId,
        id: `${batchId}-${id}`,
        by,
        at,
        did: `removed ${url}`,
        resourceId: id,
      });
    },
  },
  check: {
    did: (what) => `asked for a visit to ${what}`,
    async act(home, { scheduled }, { id }) {
      const { collection, link } = await requireLinkState(home.table, id);
      const isPaused = collection.paused || link.paused;
      await (scheduled && !isPaused ? makeDue(home, [id]) : orderVisits(home, collection, [link]));
    },
  },
  rewrite: {
    did: (what, { find, replace }) => `rewrote ${what} from "${find}" to "${replace}"`,
    async act(home, batch, target) {
      const { url, anchor } = await linkOf(home, target);
      const address = { url: target.newUrl ?? url, anchor: target.anchor ?? anchor };
      if (url === target.url) await replaceUrl(home, target.id, address, batch);
      else if (url !== target.newUrl) throw new RefusalError("conflict", "The link was changed meanwhile.");
    },
    undo: (home, _, { id, url = "", newUrl }, by) => restoreUrl(home, id, { url, newUrl }, { by }),
  },
};
