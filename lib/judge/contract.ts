// What goes into the judge's step and what comes out.
import type { Page } from "../page/page.ts";
import type { Assessment, Problem, Sensitivity, Verdict } from "./terms.ts";

export type Observation = Assessment &
  Readonly<{
    timeMs: number;
    /** The link's address, and the title under which it was cited. */
    url?: string;
    citedTitle?: string;
    /** For each fragment with which the link is cited, whether the page has that anchor. */
    anchors?: Readonly<Record<string, boolean>>;
    /** The page is refused to any reader who has not signed in, and not only to robots or to one region. */
    denied?: true;
    /** The page is as a browser drew it, and not as it was served. */
    rendered?: boolean;
    /** Absent when there was no page. */
    fingerprint?: string;
    /** Needed only when `needsPage` says so. */
    page?: Page;
    /** The failure was our own network's: it confirms nothing, and clears an unconfirmed failure. */
    excused?: boolean;
    /** A curator called this visit fine: the page and its condition become the new normal. */
    accepted?: boolean;
    /** This version of the page has been reported, and no curator has called it fine, so it is abnormal whatever it scores. */
    upheld?: boolean;
    /** From an archive, whose gaps say nothing of the page's silence. */
    archived?: boolean;
    /** A backfilled capture from before the link was added, on which no curator could have decided. */
    beforeAdding?: boolean;
    /** The chance that the page is on its collection's topic, where that has been learnt. */
    relevance?: number;
    /** The last good page is on that topic. */
    wasOnTopic?: boolean;
    /** What the collection's chosen reference detector makes of a change. It replaces the default judge's view of content. */
    opinion?: Readonly<{ abnormal: boolean; score: number; reason: string }>;
    /** When the page's domain was last registered anew, if that was after the link was added. */
    reregisteredAtMs?: number;
  }>;

export type Rules = Readonly<{
  sensitivity?: Sensitivity;
  /** Phrases that must stay on the page. */
  phrases?: readonly string[];
  /** False switches off alerts on silence. */
  silence?: boolean;
  /** Learnt from the collection's feedback: the score above which a change is abnormal. The default is 1. */
  threshold?: number;
}>;

export type Judgement = Readonly<{
  verdict: Verdict;
  /** How far the visit is from the habit: 0 is as expected, and 1 is the default limit of normal. */
  score: number;
  reasons: readonly string[];
  /** The share of the page that changed, with the band that the filter expected. Only for a changed page. */
  change?: Readonly<{ observed: number; low: number; high: number }>;
  /** The fitted chance that the change has stopped the link from serving its readers. */
  chance?: number;
  /** How unusual the change is for this page, in standard deviations of the filter's prediction. */
  surprise?: number;
  /** The change is unusual for this page, though it is still the same resource. */
  notable?: true;
}>;

/** `opened` and `changed` raise an alert. `recovered` and `settled` (a new normal) close the incident with a notice. */
export type IncidentEvent = Readonly<{
  type: "opened" | "changed" | "recovered" | "settled";
  problem: Problem;
  /** When the problem was first seen. */
  sinceMs: number;
}>;
