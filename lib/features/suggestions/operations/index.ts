// The queue of links that are offered to a collection.
import { z } from "zod";
import { recordActivity } from "../../../app/activity.ts";
import { type AppEvent, announce } from "../../../app/events.ts";
import { time, typedUrl } from "../../../app/fields.ts";
import { onCollection } from "../../../app/operation.ts";
import { pageInput, pageOf } from "../../../app/paging.ts";
import { RefusalError } from "../../../ports/errors.ts";
import { mapLimited } from "../../../ports/many.ts";
import { decideOn, listQueue, requireSuggestion } from "../queue.ts";
import { SUGGESTION_STATES, type Suggestion } from "../record.ts";

export const MOST_DECISIONS = 100;

export const SUGGESTIONS_DECIDED: AppEvent = { description: "A curator has decided on suggestions." };

const suggestionView = z
  .object({
    url: z.string(),
    title: z.string().optional(),
    excerpt: z.string().optional(),
    score: z.number().optional().describe("The chance that it is on the collection's topic, once that is known."),
    mentions: z
      .array(
        z.object({
          source: z.string(),
          url: z.string().optional(),
          title: z.string().optional(),
          date: time.optional(),
        }),
      )
      .readonly()
      .describe("Where it was found."),
    state: z.enum(SUGGESTION_STATES),
    offeredAt: time,
    decidedAt: time.optional(),
    decidedBy: z.string().optional(),
    resourceId: z.string().optional().describe("The link that accepting it added."),
  })
  .meta({ id: "Suggestion" });
export type SuggestionView = z.infer<typeof suggestionView>;

const viewOf = ({ collectionId: _, revision: __, pageTitle, title, ...shown }: Suggestion): SuggestionView => ({
  ...shown,
  title: pageTitle ?? title,
});

export const listSuggestions = onCollection({
  method: "GET",
  path: "/collections/{id}/suggestions",
  summary: "List the suggestions that wait, best first, or those that were accepted or rejected, latest first",
  needs: "viewer",
  input: { state: z.enum(SUGGESTION_STATES).default("waiting"), ...pageInput },
  output: pageOf(suggestionView),
  async run({ home, collection }, { state, limit, cursor }) {
    const page = await listQueue(home.table, collection.id, state, { limit, cursor });
    return { ...page, items: page.items.map(viewOf) };
  },
});

const DECISIONS = {
  accept: { state: "accepted", did: "accepted" },
  reject: { state: "rejected", did: "rejected" },
  undo: { state: "waiting", did: "took back the decision on" },
} as const;

export const decideSuggestions = onCollection({
  method: "POST",
  path: "/collections/{id}/suggestions/actions",
  summary: "Accept or reject suggestions, or undo that. Undoing an acceptance removes the link that it added",
  needs: "curator",
  input: {
    action: z.enum(["accept", "reject", "undo"]),
    urls: z.array(z.string().max(8000)).min(1).max(MOST_DECISIONS),
    from: z
      .enum(SUGGESTION_STATES)
      .optional()
      .describe("The state that you saw them in. One that has left it is refused."),
  },
  output: z.object({
    items: z.array(suggestionView),
    refused: z.array(z.object({ url: z.string(), reason: z.string() })).describe("If all are refused, the request is."),
  }),
  async run(context, { action, urls, from }) {
    const { home, actor, collection } = context;
    const { state, did } = DECISIONS[action];
    const found = await mapLimited(urls, 32, (url) => requireSuggestion(home.table, collection.id, typedUrl(url)));
    const chosen = [...new Map(found.map((suggestion) => [suggestion.url, suggestion])).values()];
    const [decided, changed]: [Suggestion[], Suggestion[]] = [[], []];
    const refused: { url: string; reason: string }[] = [];
    await mapLimited(chosen, 16, async (suggestion) => {
      try {
        decided[chosen.indexOf(suggestion)] = await decideOn(home, suggestion, { state, from }, actor.name);
        if (suggestion.state !== state) changed.push(suggestion);
      } catch (error) {
        if (!(error instanceof RefusalError)) throw error;
        refused.push({ url: suggestion.url, reason: error.message });
      }
    });
    if (refused[0] && refused.length === chosen.length) throw new RefusalError("conflict", refused[0].reason);
    if (changed.length > 0) {
      const what = changed.length === 1 ? `the suggestion ${changed[0]?.url}` : `${changed.length} suggestions`;
      await recordActivity(context, `${did} ${what}`);
      await announce(SUGGESTIONS_DECIDED, context);
    }
    return { items: decided.filter(Boolean).map(viewOf), refused };
  },
});
