// Fields that several operations take or give.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { readAddress } from "../formats/links/address.ts";
import { PROBLEMS } from "../judge/problems.ts";
import { CONDITIONS, SENSITIVITIES, VERDICTS } from "../judge/terms.ts";
import { RefusalError } from "../ports/errors.ts";
import { LINK_LIMITS } from "../store/links.ts";
import type { Watching } from "../store/records/collection.ts";

export const time = z.iso.datetime();
/** A date, or a time with its offset from UTC. */
export const moment = z.union([z.iso.datetime({ offset: true }), z.iso.date()], {
  error: "must be an ISO 8601 date or time",
});
export const condition = z.enum(CONDITIONS);
export const verdict = z.enum(VERDICTS);
export const problem = z.enum(PROBLEMS);
export const linkIds = z.array(z.string().regex(/^\w{1,40}$/));
export const sentences = z.array(z.string()).readonly();

export const line = (mostChars: number): z.ZodString =>
  z
    .string()
    .trim()
    .min(1)
    .max(mostChars)
    .regex(/^\P{Cc}*$/u, "must be one line of text");

export const watching = z.strictObject({
  everyHours: z
    .number()
    .min(1)
    .max(366 * 24)
    .optional(),
  sensitivity: z.enum(SENSITIVITIES).optional(),
  watch: line(500).optional().describe("A CSS selector for the part of the page to watch."),
  ignore: line(500).optional().describe("A CSS selector for the parts to ignore."),
  phrases: z.array(line(200)).max(20).readonly().optional().describe("Phrases that must stay on the page."),
  silence: z.boolean().optional().describe("False switches off alerts on silence."),
});

const { everyHours, sensitivity, watch, ignore, phrases, silence } = watching.shape;

export const watchingChange = z
  .strictObject({
    everyHours: everyHours.nullable(),
    sensitivity: sensitivity.nullable(),
    watch: watch.nullable(),
    ignore: ignore.nullable(),
    phrases: phrases.nullable(),
    silence: silence.nullable(),
  })
  .describe("A setting that is left out stays as it is, and null clears it.");

type Cleared<T> = { [Field in keyof T]?: T[Field] | null };

/** An undefined field of `change` leaves the old value, and null removes it. */
export function patched<T extends object>(before: T, change: Cleared<T> = {}): T {
  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    [...new Map([...Object.entries(before), ...given])].filter(([, value]) => value !== null),
  ) as T;
}

type Settable = Readonly<{ watching?: Watching }>;

/** A switch that is off, an empty text and an empty list all mean the same as a field that was never set. */
const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));

/** The names of the settings that differ between two versions of a collection or a link. */
export function changedSettings(before: Settable, after: Settable): string[] {
  const settingsOf = ({ watching, ...fields }: Settable): Record<string, unknown> => ({
    ...Object.fromEntries(Object.entries(fields).filter(([name, value]) => name !== "revision" && isSet(value))),
    ...watching,
  });
  const [old, now] = [settingsOf(before), settingsOf(after)];
  return Object.keys({ ...old, ...now }).filter((name) => !isDeepStrictEqual(old[name], now[name]));
}

/** The address to check, from one as a person typed it. */
export function typedUrl(text: string): string {
  const { url, problem: reason } = readAddress(text);
  if (url === undefined) throw new RefusalError("invalid", `"${text.slice(0, 200)}": ${reason}`);
  if (url.length > LINK_LIMITS.urlChars)
    throw new RefusalError("invalid", `An address may have ${LINK_LIMITS.urlChars} characters at most.`);
  return url;
}

export const indexingProgress = z.object({
  links: z.int().optional().describe("How many links have been indexed so far."),
  share: z.number().optional().describe("About how much is done, from 0 to 1."),
});
