// Operations on one link.

import { z } from "zod";
import { withAnchor } from "../formats/links/readdress.ts";
import { describeRhythm } from "../judge/step.ts";
import { removeByCurator } from "../pipeline/curation/removing.ts";
import { endMerging, isPresentAddress, replaceUrl, setPaused } from "../pipeline/curation/triage.ts";
import { requireLinkState, visitAt } from "../store/link-state.ts";
import { editLink, LINK_LIMITS } from "../store/links.ts";
import { dues } from "../store/records/due.ts";
import { publicIdOf } from "../store/records/visit.ts";
import { dueAfter, orderVisits } from "../store/schedule.ts";
import { statusOf } from "../store/status.ts";
import { reasonsFor } from "../store/unvisited.ts";
import { recordActivity } from "./activity.ts";
import { citationFields, citationFieldsOf } from "./citations.ts";
import { changedSettings, line, patched, sentences, time, watching, watchingChange } from "./fields.ts";
import { linkStatusView, statusViewOf } from "./links.ts";
import { force, typedAddress, vetAddress, warning } from "./new-address.ts";
import { type OnLink, onLink } from "./operation.ts";
import { DONE, done } from "./paging.ts";
import { checkSelectors, requireMatchesOnLink } from "./selectors.ts";

const optionalText = z.string().optional();

const linkView = linkStatusView
  .extend({
    collectionId: z.string(),
    expectedTitle: optionalText.describe("The curator's title, against which the page is checked."),
    notes: optionalText,
    ...citationFields,
    anchor: optionalText.describe("The fragment that came with its new address. It replaces the cited ones."),
    formerUrls: z.array(z.string()).readonly(),
    mergedInto: optionalText.describe("Its replacement, where another link of the collection has that address."),
    watching: watching.describe("Its own settings, which override the collection's."),
    paused: z.boolean(),
    addedAt: time,
    nextVisitAt: time.nullable(),
    reasons: sentences.describe("Of the latest visit."),
    rhythm: optionalText.describe("How often it changes, in words."),
    lastGoodVisitId: optionalText,
  })
  .meta({ id: "Resource" });
export type LinkView = z.infer<typeof linkView>;

async function viewOf({ home: { table, clock }, link: { id } }: OnLink): Promise<LinkView> {
  const { link, head, incident, watchKey } = await requireLinkState(table, id);
  const [due, visit, good] = await Promise.all([
    dues.get(table, head),
    visitAt(table, id, head.cursor),
    visitAt(table, id, head.goodAt),
  ]);
  const latest = visit?.lens === watchKey ? visit : undefined;
  const standing = statusOf(head, latest, incident);
  return {
    ...statusViewOf({ ...link, standing, pageTitle: good?.title }, head),
    collectionId: link.collectionId,
    expectedTitle: link.title,
    notes: link.notes,
    ...(await citationFieldsOf(table, link)),
    anchor: link.anchor,
    formerUrls: link.formerUrls?.filter((url, at, all) => url !== (all[at + 1] ?? link.url)) ?? [],
    mergedInto: link.mergedInto?.url,
    watching: link.watching ?? {},
    paused: link.paused === true,
    addedAt: link.addedAt,
    nextVisitAt: due ? dueAfter(due, clock.nowMs()) : null,
    reasons: reasonsFor(head, latest),
    rhythm: head.lens === watchKey && head.track ? describeRhythm(head.track) : undefined,
    lastGoodVisitId: good && publicIdOf(good),
  };
}

export const getResource = onLink({
  method: "GET",
  path: "/resources/{id}",
  summary: "Show a link",
  needs: "viewer",
  input: {},
  output: linkView,
  run: viewOf,
});

export const updateResource = onLink({
  method: "PATCH",
  path: "/resources/{id}",
  summary: "Edit, pause or resume a link, or give it a new address",
  needs: "curator",
  input: {
    url: z.string().max(20_000).optional().describe("A new address, or a new anchor. The link keeps its history."),
    force: force.describe("Take a new address without looking at it, and a selector although it matches nothing."),
    title: line(LINK_LIMITS.titleChars).nullish(),
    notes: z.string().trim().max(LINK_LIMITS.notesChars).nullish(),
    tags: z.array(line(LINK_LIMITS.tagChars)).max(LINK_LIMITS.tags).optional(),
    owner: line(LINK_LIMITS.ownerChars).nullish(),
    paused: z.boolean().optional(),
    watching: watchingChange.optional(),
  },
  output: linkView.extend({ warning }),
  async run(context, { id: _, url: typed, force, paused, watching, ...fields }) {
    const { home, actor, link } = context;
    const record = (did: string): Promise<void> => recordActivity(context, did, { resourceId: link.id });
    const address = typed === undefined ? link : typedAddress(typed);
    const { url, anchor } = address;
    await checkSelectors(watching);
    // The copies of the old address say nothing of the page at the new one.
    let warning = force || url !== link.url ? undefined : await requireMatchesOnLink(context, watching);
    if (!isPresentAddress(link, address)) {
      if (!force) warning = await vetAddress(context, address);
      await replaceUrl(home, link.id, address, { by: actor.name });
      await record(`replaced ${link.url} with ${withAnchor(url, anchor)}`);
    }
    if (Object.values({ ...fields, ...watching }).some((value) => value !== undefined)) {
      let changed: string[] = [];
      await editLink(home, link.id, (before) => {
        const settings = patched(before.watching ?? {}, watching);
        const after = { ...patched(before, fields), watching: Object.keys(settings).length > 0 ? settings : undefined };
        changed = changedSettings(before, after);
        return after;
      });
      if (changed.length > 0) await record(`edited ${url} (${changed.join(", ")})`);
    }
    if (paused !== undefined && paused !== (link.paused === true)) {
      if (!paused) await endMerging(home, link.id, { by: actor.name });
      await setPaused(home, link.id, paused, { by: actor.name });
      await record(`${paused ? "paused" : "resumed"} ${url}`);
    }
    return { ...(await viewOf(context)), warning };
  },
});

export const deleteResource = onLink({
  method: "DELETE",
  path: "/resources/{id}",
  summary: "Remove a link, with its history",
  needs: "curator",
  input: {},
  output: done,
  async run(context) {
    await removeByCurator(context.home, context.link.id, { by: context.actor.name });
    await recordActivity(context, `removed ${context.link.url}`);
    return DONE;
  },
});

export const checkResource = onLink({
  method: "POST",
  path: "/resources/{id}/check",
  summary: "Ask for a visit now",
  status: 202,
  needs: "curator",
  input: {},
  output: done,
  async run({ home, collection, link }) {
    await orderVisits(home, collection, [link]);
    return DONE;
  },
});
