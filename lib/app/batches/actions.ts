// What each kind of batch does to one link, and how that is undone. Doing a step a second time changes nothing more.

import { changedSince, type Decision, decide, undoDecision } from "../../pipeline/curation/decisions.ts";
import { removeByCurator } from "../../pipeline/curation/removing.ts";
import { endMerging, setPaused } from "../../pipeline/curation/triage.ts";
import { stopVouching, vouch } from "../../pipeline/curation/vouching.ts";
import { spelledOut } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import type { Home } from "../../settings/home.ts";
import { requireLinkState, visitAt } from "../../store/link-state.ts";
import type { Incident } from "../../store/records/incident.ts";
import { type Link, linkRecords } from "../../store/records/link.ts";
import { makeDue, orderVisits } from "../../store/schedule.ts";
import { findIncident } from "../../store/unconfirmed.ts";
import { writeActivity } from "../activity.ts";
import { changeProxies, readdress, restoreAddress, restoreProxies, vetTarget } from "./addresses.ts";
import type { Action, Batch, Target } from "./record.ts";

const REMOVED = "That link has been removed.";
const NOT_STANDING = "That decision does not stand on this link: it was refused, undone or followed by another.";

type Step = (home: Home, batch: Batch, target: Target, by: string) => Promise<unknown>;

export type Steps = Readonly<{
  /** What follows a name, as in "called 3 links fine". */
  did(what: string, terms: Pick<Batch, "until" | "find" | "replace">): string;
  /** Comes before `act`. It may refuse the link, or answer with a warning about it. */
  vet?(home: Home, batch: Batch, target: Target): Promise<string | undefined>;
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
  const incident = await findIncident(table, id);
  if (!incident) throw new RefusalError("not-found", "That link has been removed, or its problem has passed.");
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
  async act(home, batch, { id }) {
    if (!paused && batch.isOfOneLink) await endMerging(home, id, batch);
    await setPaused(home, id, paused, batch);
  },
  async undo(home, batch, target, by) {
    if ((await linkOf(home, target)).pauseId !== batch.id) throw new RefusalError("conflict", NOT_STANDING);
    await setPaused(home, target.id, !paused, { by });
  },
});

export const STEPS: Readonly<Record<Action, Steps>> = {
  fine: { did: (what) => `called ${what} fine`, ...deciding(() => ({ action: "fine" })), inTurn: true },
  problem: { did: (what) => `called ${what} a real problem`, ...deciding(() => ({ action: "problem" })), inTurn: true },
  snooze: {
    did: (what, { until = "" }) => `snoozed ${what} until ${spelledOut(until)}`,
    ...deciding(({ until = "" }) => ({ action: "snooze", until })),
  },
  stop: { did: (what) => `stopped watching ${what}`, ...deciding(() => ({ action: "stop" })) },
  pause: { did: (what) => `paused ${what}`, ...pausing(true) },
  resume: { did: (what) => `resumed ${what}`, ...pausing(false) },
  remove: {
    did: (what) => `removed ${what}`,
    // Each link gets its own entry, since nothing else will be left to say what it was.
    async act(home, { id: batchId, by, at }, { id, url, collectionId = "" }) {
      await removeByCurator(home, id, { by });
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
  vouch: {
    did: (what, { until = "" }) => `looked at ${what} and found all well, which holds until ${spelledOut(until)}`,
    act: (home, { id, by, until = "" }, target) => vouch(home, target.id, { id, by, until }),
    undo: (home, batch, { id }) => stopVouching(home, id, batch.id),
  },
  unvouch: {
    did: (what) => `put ${what} back among those to check by eye`,
    act: (home, _, { id }) => stopVouching(home, id),
  },
  rewrite: {
    did: (what, { find, replace }) => `rewrote ${what} from "${find}" to "${replace}"`,
    vet: vetTarget,
    act: (home, batch, target) => (target.proxies ? changeProxies : readdress)(home, batch, target),
    undo: (home, batch, target, by) => (target.proxies ? restoreProxies : restoreAddress)(home, batch, target, by),
  },
  // The visit that found the move has looked at the new address.
  move: { did: (what) => `accepted the new address of ${what}`, act: readdress, undo: restoreAddress },
  share: { did: (what) => `gave ${what} the same fix as in another collection`, act: readdress, undo: restoreAddress },
};
