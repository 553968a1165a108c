// What the readers of stories and of X archives have in common.
import { z } from "zod";
import type { Iso } from "../../ports/clock.ts";
import { RefusalError } from "../../ports/errors.ts";
import { addressesIn } from "../links/prose.ts";

export type StorySource = "storify" | "moment" | "x";

export type StoryLink = Readonly<{
  url: string;
  title?: string;
  /** The story or post that has the link. */
  mention: Readonly<{ source: StorySource; url?: string; title?: string; date?: Iso }>;
}>;

/** X cuts an account's posts into files of about 100 MB. */
export const MOST_STORY_BYTES = 128 * 1024 * 1024;

export const tooLargeAStory = (): RefusalError =>
  new RefusalError("too-large", `It is over ${MOST_STORY_BYTES / 2 ** 20} MB unpacked. Give its parts one at a time.`);

const REPLAYED = /^(?:https?:\/\/[^/]*archive(?:-it)?\.org)?\/\w+\/\d{4,14}(?:[a-z]{2}_|\*)?\/(https?):\/{1,2}(.+)/is;

/** The page of which a Wayback address is a copy. An archived story's links are all rewritten so. */
export const originalOf = (address: string): string => address.replace(REPLAYED, "$1://$2");

/** A field that counts as absent when it has another shape: ten years of exports differ in their details. */
export const maybe = <T>(field: z.ZodType<T>): z.ZodCatch<z.ZodOptional<z.ZodType<T>>> =>
  field.optional().catch(undefined);

export const text = maybe(z.string());

export const TWEET_ENTITIES = z.object({
  urls: maybe(z.array(z.object({ url: text, expanded_url: text }))),
  media: maybe(z.array(z.object({ url: text }))),
});

/** Posts from before 2011 have no entities, so their text is read too. An address that was cut off is of no use. */
export function linksInTweet(prose = "", entities: z.infer<typeof TWEET_ENTITIES> = {}): string[] {
  const { urls = [], media = [] } = entities;
  const known = new Set([...urls, ...media].map(({ url }) => url));
  const whole = prose.replace(/\S{1,300}…$/, "").replaceAll("&amp;", "&");
  const inText = [...addressesIn(whole)].filter((url) => !known.has(url));
  return [...urls.flatMap(({ url, expanded_url }) => expanded_url ?? url ?? []), ...inText];
}

export function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw new RefusalError("invalid", "Its JSON is damaged or cut off. Export or download it again.", { cause });
  }
}
