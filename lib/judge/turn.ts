// What the parts of the judge's step pass between them.
import type { Model } from "./content/model.ts";
import type { Judgement, Observation, Rules } from "./contract.ts";
import type { Ruling } from "./incident.ts";
import { skipTime } from "./rhythm.ts";
import { type Condition, groupOf } from "./terms.ts";
import type { Track } from "./track.ts";

/** One visit, with what was known before it. */
export type StepInput = Readonly<{ track: Track; observation: Observation; rules: Rules }>;

/** The `ruling` replaces the suspicion and the incident in `track`. */
export type Result = Readonly<{ track: Track; judgement: Judgement; ruling: Ruling; model?: Model; good?: boolean }>;

/** The score of a problem that is a matter of fact and not of degree. */
export const CERTAIN = 2;

/** How much further than usual a page must go before it is abnormal. */
export const toleranceOf = ({ sensitivity }: Rules): number => (sensitivity === "quiet" ? 1.5 : 1);

/** 48 bits tell the versions of one page apart. */
export const versionOf = ({ fingerprint }: Observation): string | undefined => fingerprint?.slice(0, 12);

/** These show nothing of the page itself, so accepting one cannot make it healthy. */
export const showsNoPage = (condition: Condition): boolean =>
  groupOf(condition) === "failed" || condition === "blocked" || condition === "disallowed";

/** The track after a visit that says nothing of the page's rhythm. */
export const trackWithoutRhythmNews = ({ track, observation }: StepInput): Track => ({
  ...track,
  rhythm: track.rhythm && skipTime(track.rhythm, observation.timeMs),
});
