// Lets the visits of several collections to one address use one answer from its server.
// The answers are held in memory for those visits alone, all of which were due before the first request was made. So
// every visit is fresh, and nothing is stored that belongs to more than one collection.
import { isDeepStrictEqual } from "node:util";
import { readHere } from "../page/reader-thread.ts";
import type { Deferred, Visited, VisitRequest, Web } from "../web/contract.ts";
import { wasCutOff } from "../web/visit/body.ts";
import { isUpset } from "../web/visit/visit.ts";

type Answer = Readonly<{ request: VisitRequest; result: Visited | Deferred }>;

/** What an answer without a body, a 304 or the same bytes again, takes over from the visit before it. */
const basisOf = ({ previous }: VisitRequest): unknown =>
  previous && [previous.bodyHash, previous.exchange.finalUrl, previous.exchange.status, previous.exchange.probe];

/** The answer as `request` would have got it, or undefined if it does not tell `request` enough. */
async function adapt({ request: asked, result }: Answer, request: VisitRequest): Promise<Answer["result"] | undefined> {
  if (asked.url !== request.url || asked.thorough !== request.thorough) return undefined;
  if (Boolean(asked.ignoreRobots) !== Boolean(request.ignoreRobots)) return undefined;
  if (result.outcome === "deferred") return result.cause === "unwanted" ? undefined : result;
  if (result.unchanged) return isDeepStrictEqual(basisOf(asked), basisOf(request)) ? result : undefined;
  const { exchange, body, page } = result;
  // A page that has changed so as to look like a soft 404 needs a new probe, which a first visit may not have made.
  if (page && isUpset(request.previous?.exchange, exchange) && !isUpset(asked.previous?.exchange, exchange))
    return undefined;
  if (!body || !page || isDeepStrictEqual(asked.focus, request.focus)) return result;
  // The selectors apply to the page in the frame too, whose body is not kept.
  if (exchange.frame) return undefined;
  if (page.kind !== "html") return result;
  const { finalUrl: url, contentType } = exchange;
  const cutShort = wasCutOff(exchange) || undefined;
  return { ...result, page: await readHere(body, { url, contentType, cutShort, focus: request.focus }) };
}

/** Does `work` only the first time that it is given these values. */
function once<T>(known: Map<string, Promise<T>>, values: readonly unknown[], work: () => Promise<T>): Promise<T> {
  const key = JSON.stringify(values);
  const result = known.get(key) ?? work();
  known.set(key, result);
  return result;
}

/** `web` for visits that are made one after another. It asks nothing that an earlier one of them has asked. */
export function sharingAnswers(web: Web): Web {
  const answers: Answer[] = [];
  const rendered = new Map<string, ReturnType<Web["render"]>>();
  const noted = new Map<string, Promise<void>>();
  return {
    ...web,
    async visit(request) {
      for (const answer of answers) {
        const result = await adapt(answer, request);
        if (result) return result;
      }
      const result = await web.visit(request);
      answers.push({ request, result });
      return result;
    },
    render: (url, request) =>
      once(rendered, [url, Boolean(request.ignoreRobots), request.focus], () => web.render(url, request)),
    // One refusal must not count as many in a row, which would make us leave the host alone.
    noteBlocked: (host, blocked) => once(noted, [host, blocked], () => web.noteBlocked(host, blocked)),
  };
}
