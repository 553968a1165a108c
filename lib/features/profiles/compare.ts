// How far apart collections are, and in what.
import { z } from "zod";
import { mean, standardDeviation } from "../../stats/descriptive.ts";
import { COMPARED, type Profile, profileSchema, rounded } from "./profile.ts";
import { topicSimilarity } from "./topics.ts";

/** The ten columns of the paper's matrix. */
export const AXES = [...COMPARED, "topicSimilarity"] as const;
export type Axis = (typeof AXES)[number];

export const MOST_COMPARED = 20;

const distance = z.object({
  collection: z.string(),
  distance: z.number().nullable().describe("From 0 to 1. Null when the two have no metric in common."),
  metrics: z.int().describe("How many of the ten metrics both have. The rest are left out."),
});

export const comparisonSchema = z.object({
  profiles: z.array(
    profileSchema.extend({
      collection: z.string().describe("Its name."),
      topicSimilarity: z.number().nullable().describe("Of its top topics to those of the first collection."),
      distances: z.array(distance).describe("To each of the others, nearest first."),
    }),
  ),
  spreads: z
    .array(z.object({ metric: z.enum(AXES), spread: z.number() }))
    .describe("Each metric's standard deviation over the collections. The first tells them apart best."),
});
export type Comparison = z.infer<typeof comparisonSchema>;
export type Compared = Comparison["profiles"][number];

type Comparable = Readonly<{ metrics: Partial<Profile["metrics"]>; topics: Profile["topics"] }>;

/** The Euclidean distance over the k metrics that both have, divided by √k, which is the greatest it could be. */
export function distanceBetween(a: Comparable, b: Comparable): Omit<z.infer<typeof distance>, "collection"> {
  const gaps = COMPARED.flatMap((metric) => {
    const [ours, theirs] = [a.metrics[metric], b.metrics[metric]];
    return typeof ours === "number" && typeof theirs === "number" ? ours - theirs : [];
  });
  const similarity = topicSimilarity(a.topics, b.topics);
  if (similarity !== null) gaps.push(1 - similarity);
  const squares = gaps.map((gap) => gap ** 2);
  return { distance: gaps.length > 0 ? rounded(Math.sqrt(mean(squares))) : null, metrics: gaps.length };
}

export const valueOn = (profile: Compared, axis: Axis): number | null =>
  axis === "topicSimilarity" ? profile.topicSimilarity : profile.metrics[axis];

export function compare(named: readonly (Profile & Readonly<{ collection: string }>)[]): Comparison {
  const profiles = named.map((profile) => {
    const similarity = topicSimilarity(profile.topics, named[0]?.topics ?? []);
    const distances = named
      .filter((other) => other !== profile)
      .map((other) => ({ collection: other.collection, ...distanceBetween(profile, other) }))
      .sort((a, b) => (a.distance ?? 2) - (b.distance ?? 2));
    return { ...profile, topicSimilarity: similarity && rounded(similarity), distances };
  });
  const spreads = AXES.flatMap((metric) => {
    const values = profiles.flatMap((profile) => valueOn(profile, metric) ?? []);
    return values.length < 2 ? [] : { metric, spread: rounded(standardDeviation(values)) };
  });
  return { profiles, spreads: spreads.sort((a, b) => b.spread - a.spread) };
}
