// The steps of the job that measures a profile.

import type { Progress } from "../../../app/jobs/job.ts";
import type { Home } from "../../../settings/home.ts";
import { countLinks, linksOf, SAMPLE_SIZE } from "../../../store/catalogue/read.ts";
import { characterize } from "../characterize.ts";
import { archiveInformant, type Exposure, type Survey, socialInformant, surveyLinks } from "./exposure.ts";
import { dropTraits, loadTraits, type Reading, readPages } from "./reading.ts";
import { inOrderOfLot } from "./sample.ts";
import { saveProfile } from "./store.ts";

export type Request = Readonly<{ collectionId: string; archives: boolean; social: boolean; sample: number }>;
export type Reached = Readonly<{ archives?: Survey; social?: Survey; reading?: Reading }>;

const NOT_ASKED: Exposure = { rate: { missing: "The outside service is asked only on request." } };

export async function* measure(
  home: Home,
  request: Request,
  from: Reached = {},
): AsyncGenerator<Progress<Reached>, { links: number; pages: number }> {
  const { collectionId, sample } = request;
  let reached = from;
  /** Keeps a stage's checkpoints beside those of the stages before it. */
  async function* stage<Name extends keyof Reached, Result>(
    name: Name,
    steps: AsyncGenerator<Progress<Reached[Name]>, Result>,
  ): AsyncGenerator<Progress<Reached>, Result> {
    for (let step = await steps.next(); ; step = await steps.next()) {
      if (step.done) return step.value;
      reached = { ...reached, [name]: step.value.checkpoint };
      yield { ...step.value, checkpoint: reached };
    }
  }

  const links = await inOrderOfLot(linksOf(home, collectionId));
  const archived = request.archives
    ? yield* stage("archives", surveyLinks(home, archiveInformant(home), links, sample, from.archives))
    : NOT_ASKED;
  const posted = request.social
    ? yield* stage("social", surveyLinks(home, socialInformant(home), links, sample, from.social))
    : NOT_ASKED;
  const reading = yield* stage("reading", readPages(home, collectionId, links, from.reading));
  const traits = await loadTraits(home, collectionId, reading);
  if (!traits) return yield* measure(home, request, { ...reached, reading: undefined });

  const members = links
    .filter(({ lot }) => lot <= reading.after)
    .map(({ id, url, addedAt }) => ({
      url,
      addedMs: Date.parse(addedAt),
      traits: traits.get(id),
      firstArchivedMs: archived.firstMs?.[id],
    }));
  const profile = characterize({
    urls: links.map(({ url }) => url),
    links: links.length < SAMPLE_SIZE ? undefined : await countLinks(home, collectionId),
    members,
    archivalRate: archived.rate,
    socialIndexRate: posted.rate,
    nowMs: home.clock.nowMs(),
  });
  await saveProfile(home, collectionId, profile);
  await dropTraits(home, collectionId, reading);
  return { links: profile.links, pages: profile.pages };
}
