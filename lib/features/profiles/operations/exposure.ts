// Exposure: the share of a sample of links that an archive holds, or that someone has posted.

import type { Progress } from "../../../app/jobs/job.ts";
import { RefusalError } from "../../../ports/errors.ts";
import type { Home } from "../../../settings/home.ts";
import { mayAskAbout } from "../../../web/public.ts";
import { variableFor } from "../../../web/service.ts";
import { openPostSearch } from "../../../web/social/posted.ts";
import { isServiceFault, mayAskArchive, openArchive, withRetries } from "../../archives/index.ts";
import type { Measure } from "../profile.ts";
import { marginOfRate, unseenShare } from "../sampling.ts";
import type { Drawn } from "./sample.ts";

/** A service that is asked one thing of each link. */
export type LookupService = Readonly<{
  name: string;
  mayAsk(url: string): boolean;
  /** `knows` is undefined if it could not be asked after all. */
  ask(url: string): Promise<Readonly<{ knows: boolean | undefined; firstMs?: number }>>;
}>;

/** Refuses if the service is switched off. */
export function archiveInformant({ web }: Home): LookupService {
  const archive = openArchive({ web });
  return {
    name: archive.name,
    mayAsk: (url) => mayAskArchive(web.settings, url),
    async ask(url) {
      // A crawler that was told "not found" has archived nothing.
      const first = (await archive.list(url))?.find(({ status = 200 }) => status < 400);
      return { knows: first !== undefined, firstMs: first?.timeMs };
    },
  };
}

const NETWORKS = ["blueskyUrl", "redditUrl", "xUrl"] as const;

/** Refuses if the installation has a key for no network. */
export function socialInformant({ web }: Home): LookupService {
  const search = openPostSearch(web);
  if (!search) {
    const keys = (["blueskyKey", "redditKey", "xKey"] as const).map(variableFor).join(", ");
    throw new RefusalError("invalid", `The social index rate needs a network to ask. Set one of ${keys}.`);
  }
  return {
    name: search.names.join(", "),
    mayAsk: (url) => NETWORKS.some((network) => mayAskAbout(web.settings, network, url)),
    ask: async (url) => ({ knows: await search.wasPosted(url) }),
  };
}

export type Survey = Readonly<{
  after: string;
  answered: number;
  known: number;
  failures: number;
  problem?: string;
  /** By link. */
  firstMs: Readonly<Record<string, number>>;
}>;

const UNSTARTED: Survey = { after: "", answered: 0, known: 0, failures: 0, firstMs: {} };
const MOST_FAILURES = 3;

async function withAnswer({ clock }: Home, informant: LookupService, link: Drawn, survey: Survey): Promise<Survey> {
  try {
    const { knows, firstMs } = await withRetries(clock, () => informant.ask(link.url));
    return {
      after: link.lot,
      answered: survey.answered + Number(knows !== undefined),
      known: survey.known + Number(knows === true),
      failures: 0,
      firstMs: firstMs === undefined ? survey.firstMs : { ...survey.firstMs, [link.id]: firstMs },
    };
  } catch (error) {
    if (!isServiceFault(error)) throw error;
    return { ...survey, after: link.lot, failures: survey.failures + 1, problem: error.message };
  }
}

function rateOf({ answered, known, problem }: Survey, name: string, population: number): Measure {
  if (answered === 0) return { missing: problem ?? `There is no link on a public domain to ask ${name} about.` };
  const value = known / answered;
  return { value, margin: marginOfRate(value, answered, unseenShare(answered, population)) };
}

export type Exposure = Readonly<{ rate: Measure; firstMs?: Survey["firstMs"] }>;

/** A link that the service failed on is left out. After a few such in a row, the answers so far must do. */
export async function* surveyLinks(
  home: Home,
  informant: LookupService,
  links: readonly Drawn[],
  sample: number,
  from: Survey = UNSTARTED,
): AsyncGenerator<Progress<Survey>, Exposure> {
  const askable = links.filter(({ url }) => informant.mayAsk(url));
  const chosen = askable.slice(0, sample);
  let survey = from;
  for (const [at, link] of chosen.entries()) {
    if (link.lot <= survey.after || survey.failures >= MOST_FAILURES) continue;
    survey = await withAnswer(home, informant, link, survey);
    yield { checkpoint: survey, done: at + 1, total: chosen.length, note: `Asking ${informant.name}` };
  }
  return { rate: rateOf(survey, informant.name, askable.length), firstMs: survey.firstMs };
}
