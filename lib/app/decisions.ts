// A curator's decisions on one incident, or on many at once.
import { z } from "zod";
import { withAnchor } from "../formats/links/readdress.ts";
import { hostOf } from "../page/address.ts";
import { changedSince, type Decision, decide, undoDecision, versionOf } from "../pipeline/curation/decisions.ts";
import { DAY_MS, type Iso, iso } from "../ports/clock.ts";
import { RefusalError } from "../ports/errors.ts";
import { mapLimited } from "../ports/many.ts";
import { inboxItemOf } from "../store/catalogue/entry.ts";
import { TRIAGE_ACTIONS } from "../store/records/incident.ts";
import { atLeast, enterCollection, roleIn } from "./access.ts";
import { recordActivity } from "./activity.ts";
import { STEPS } from "./batches/actions.ts";
import { INCIDENT_ACTIONS, refuseIfTooMany, type Target } from "./batches/record.ts";
import { doBatch, startBatch } from "./batches/start.ts";
import { moment, problem } from "./fields.ts";
import { incidentFilters, openIncidents } from "./inbox.ts";
import { incidentView, requireIncident, titledViewOf } from "./incidents.ts";
import { jobView } from "./jobs/job.ts";
import { force, typedAddress, vetAddress, warning } from "./new-address.ts";
import { type Context, enterLink, type OnLink, onLink, onOwn } from "./operation.ts";

const DEFAULT_SNOOZE_DAYS = 7;

const until = moment.optional().describe(`For \`snooze\`. The default is ${DEFAULT_SNOOZE_DAYS} days from now.`);
const seenAt = z.iso
  .datetime({ offset: true })
  .optional()
  .describe("The `listedAt` of the list that you decided from. An incident that has changed since is left alone.");
const ids = z.array(z.string().max(100));

const decisionInput = {
  action: z.enum([...TRIAGE_ACTIONS, "undo"]).describe("`undo` takes back the latest decision."),
  until,
  url: z.string().max(20_000).optional().describe("For `replace`."),
  force,
  version: z
    .string()
    .max(40)
    .optional()
    .describe("The `version` that you saw. If the incident has another, nothing is changed."),
};
type DecisionInput = z.infer<z.ZodObject<typeof decisionInput>>;

function snoozeEnd(given: string | undefined, nowMs: number): Iso {
  const untilMs = given === undefined ? nowMs + DEFAULT_SNOOZE_DAYS * DAY_MS : Date.parse(given);
  if (untilMs <= nowMs) throw new RefusalError("invalid", "until: a snooze must end in the future.");
  return iso(untilMs);
}

function decisionOf({ action, until, url }: DecisionInput, nowMs: number): Decision | undefined {
  if (action === "undo") return undefined;
  if (action === "replace") {
    if (url === undefined) throw new RefusalError("invalid", "url: give the address that replaces the link.");
    return { action, ...typedAddress(url) };
  }
  return action === "snooze" ? { action, until: snoozeEnd(until, nowMs) } : { action };
}

function inWords(decision: Decision | undefined, url: string): string {
  if (!decision) return `undid the decision on ${url}`;
  if (decision.action === "replace") return `replaced ${url} with ${withAnchor(decision.url, decision.anchor)}`;
  return STEPS[decision.action].did(url, { until: "until" in decision ? decision.until : undefined });
}

const decidedView = incidentView.extend({ warning });

async function decideOne(context: OnLink, id: string, input: DecisionInput): Promise<z.infer<typeof decidedView>> {
  const { home, actor, link } = context;
  const decision = decisionOf(input, home.clock.nowMs());
  const before = await requireIncident(context, id);
  if (input.version !== undefined && input.version !== versionOf(before)) throw changedSince(before);
  const isVetted = decision?.action === "replace" && !input.force && !before.closedAt;
  const warning = isVetted ? await vetAddress(context, decision) : undefined;
  // A colleague may have decided while the new address was being looked at.
  const now = isVetted ? await requireIncident(context, id) : before;
  if (versionOf(now) !== versionOf(before)) throw changedSince(now);
  const after = await (decision
    ? decide(home, before, decision, { by: actor.name })
    : undoDecision(home, before, actor.name));
  await recordActivity(context, inWords(decision, before.url), { resourceId: link.id, incidentId: after.id });
  return { ...(await titledViewOf(context, after, link)), warning };
}

export const decideIncident = onLink({
  method: "POST",
  path: "/incidents/{id}/decision",
  summary: "Call an incident fine or a real problem, snooze it, replace or stop watching its link, or undo that",
  needs: "curator",
  input: decisionInput,
  output: decidedView,
  run: (context, input) => decideOne(context, input.id, input),
});

/** Nothing is decided unless the caller may decide all that they can see. A link that is gone is only reported. */
function targetsOf(context: Context, given: readonly string[]): Promise<Target[]> {
  return mapLimited([...new Set(given)], 20, async (id) => {
    try {
      const entered = await enterLink(context, "curator", id);
      return { id, collectionId: entered.collection.id, url: (await requireIncident(entered, id)).url };
    } catch (error) {
      if (!(error instanceof RefusalError && error.kind === "not-found")) throw error;
      return { id, reason: error.message };
    }
  });
}

type Terms = Readonly<{ action: (typeof INCIDENT_ACTIONS)[number]; until?: string; seenAt?: string }>;

const termsOf = ({ home }: Context, { action, until, seenAt }: Terms): Terms => ({
  action,
  until: action === "snooze" ? snoozeEnd(until, home.clock.nowMs()) : undefined,
  seenAt: seenAt && iso(Date.parse(seenAt)),
});

async function outcomeOf(context: Context, { id, reason }: Target, undo: boolean) {
  if (reason) return { id, refused: reason };
  try {
    const entered = await enterLink(context, "curator", id);
    if (undo) return { id, incident: await decideOne(entered, id, { action: "undo" }) };
    return { id, incident: await titledViewOf(context, await requireIncident(entered, id), entered.link) };
  } catch (error) {
    if (!(error instanceof RefusalError)) throw error;
    return { id, refused: error.message };
  }
}

export const decideIncidents = onOwn({
  method: "POST",
  path: "/incidents/decisions",
  summary: "Make one decision on up to 100 incidents. One that is refused does not stop the rest",
  needs: "curator",
  input: { ids: ids.min(1).max(100), action: decisionInput.action.exclude(["replace"]), until, seenAt },
  output: z.object({
    items: z.array(z.object({ id: z.string(), incident: incidentView.optional(), refused: z.string().optional() })),
    batchId: z.string().optional().describe("For undoing them all at once."),
  }),
  async run(context, { action, ...input }) {
    const targets = await targetsOf(context, input.ids);
    if (action === "undo") return { items: await mapLimited(targets, 1, (target) => outcomeOf(context, target, true)) };
    const { batchId, rows } = await doBatch(context, termsOf(context, { ...input, action }), targets);
    return { batchId, items: await mapLimited(rows, 20, (row) => outcomeOf(context, row, false)) };
  },
});

export const startIncidentBatch = onOwn({
  method: "POST",
  path: "/incidents/batches",
  summary: "Make one decision on any number of incidents. The job's rows give each outcome",
  status: 202,
  needs: "curator",
  input: {
    action: z.enum(INCIDENT_ACTIONS),
    until,
    seenAt,
    ids: ids.max(1000).default([]),
    groups: z
      .array(z.strictObject({ host: z.string().max(253), problem }))
      .max(1000)
      .default([])
      .describe("Also all that match the filters and have one of these hosts and problems."),
    all: z.boolean().optional().describe("Also all that match the filters, in the collections that you curate."),
    ...incidentFilters,
  },
  output: jobView,
  async run(context, input) {
    const { home, actor } = context;
    if (input.ids.length + input.groups.length === 0 && !input.all)
      throw new RefusalError("invalid", "Name the incidents with `ids` or `groups`, or ask for `all` that match.");
    if (input.collection) await enterCollection(home.table, actor, input.collection, "curator");
    const terms = termsOf(context, input);
    const groups = new Set(input.groups.map(({ host, problem }) => `${problem} ${host}`));
    const open = input.all || groups.size > 0 ? openIncidents(context, input) : [];
    const matching: Target[] = [];
    for await (const { id, collectionId, entry } of open) {
      const isAsked = input.all || groups.has(`${inboxItemOf(entry)?.problem} ${hostOf(entry.url)}`);
      if (isAsked && atLeast(roleIn(actor, collectionId), "curator"))
        refuseIfTooMany(matching.push({ id, collectionId, url: entry.url }));
    }
    const matched = new Set(matching.map(({ id }) => id));
    const others = await targetsOf(
      context,
      input.ids.filter((id) => !matched.has(id)),
    );
    return startBatch(context, terms, [...matching, ...others]);
  },
});
