// What a collection's profile holds: the characterizing suite of Nwala, Weigle and Nelson (2018).
import { z } from "zod";

/** These lie between 0 and 1, and collections are compared by them. */
export const COMPARED = [
  "contentDiversity",
  "entityDiversity",
  "uriDiversity",
  "domainDiversity",
  "hostnameDiversity",
  "socialMediaRate",
  "archivalRate",
  "socialIndexRate",
  "readability",
] as const;
export const METRICS = [...COMPARED, "topHostsShare", "publicationAgeDays", "contentAgeDays"] as const;
export type Metric = (typeof METRICS)[number];

/** `margin` is there when the value comes from a sample. `missing` is a sentence that says why there is no value. */
export type Measure = Readonly<{ value: number; margin?: number } | { missing: string }>;

export const EVIDENCE = ["markup", "url", "header", "archive"] as const;
export type Evidence = (typeof EVIDENCE)[number];

const metric = z.enum(METRICS);
const years = z.array(z.object({ year: z.int(), count: z.int() }));
const quartiles = z.object({ lower: z.number(), median: z.number(), upper: z.number() });

export const profileSchema = z.object({
  measuredAt: z.iso.datetime(),
  links: z.int(),
  pages: z.int().describe("How many stored pages were read."),
  sampled: z.boolean().describe("Whether those are a random sample of the stored pages."),
  metrics: z.record(metric, z.number().nullable()).describe("Null where it could not be measured."),
  margins: z.partialRecord(metric, z.number()).describe("The error at 95% confidence, where a sample was used."),
  missing: z.partialRecord(metric, z.string()).describe("Why a metric is null."),
  topics: z.array(z.object({ topic: z.string(), rate: z.number(), margin: z.number().optional() })),
  hosts: z.array(z.object({ host: z.string(), links: z.int(), share: z.number() })),
  publicationYears: years,
  publicationEvidence: z.record(z.enum(EVIDENCE), z.int()).describe("How many pages each kind of evidence dated."),
  contentYears: years,
  grades: quartiles.optional().describe("The pages' reading levels, as school grades in the United States."),
});
export type Profile = z.infer<typeof profileSchema>;

export const rounded = (value: number): number => Number(value.toFixed(4));
