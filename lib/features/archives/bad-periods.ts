// The stretches of time in which a page was not itself.
import { PROBLEM_WORDS } from "../../judge/problems.ts";
import { groupOf, meansFine, type Problem } from "../../judge/terms.ts";
import type { Iso } from "../../ports/clock.ts";
import type { Visit } from "../../store/records/visit.ts";

export type BadPeriod = Readonly<{
  url: string;
  /** The first and last visits that showed it. */
  from: Iso;
  to: Iso;
  /** As last seen. */
  problem: Problem;
  captures: number;
  /** The good visit before it. */
  lastGood?: Iso;
  /** Absent if it lasts to the end of the history. `settled` means that the new page became the normal one. */
  ended?: "recovered" | "settled";
}>;

type Seen = Pick<Visit, "time" | "exchange" | "judged" | "label">;

/**
 * The problem that a visit shows, if any. An unusual pace of change does not count, since it is still the same page.
 */
function problemOf({ condition, verdict }: NonNullable<Seen["judged"]>): Problem | undefined {
  if (condition !== "ok") return condition;
  return verdict === "topic-shift" || verdict === "abnormal-content" ? verdict : undefined;
}

/** Takes one page's judged visits in order of time. */
export function badPeriodsIn(history: readonly Seen[]): BadPeriod[] {
  const badPeriods: BadPeriod[] = [];
  let open = undefined as BadPeriod | undefined;
  let lastGood: Iso | undefined;
  let confirmed = false;
  for (const { time, exchange, judged, label } of history) {
    if (!judged || groupOf(judged.condition) === "cannot-tell") continue;
    const event = label && meansFine(label.label) ? "settled" : judged.event;
    const ended = event === "recovered" || event === "settled" ? event : undefined;
    // A wrong page that does not change stays wrong, until its incident closes.
    const problem: Problem | undefined = ended
      ? undefined
      : (problemOf(judged) ?? (confirmed ? open?.problem : undefined));
    if (problem) {
      const captures: number = (open?.captures ?? 0) + 1;
      open = { url: exchange.url, from: open?.from ?? time, to: time, problem, captures, lastGood };
      confirmed ||= event !== undefined;
      continue;
    }
    // One surprising change that the next visit did not confirm was only a change.
    const wasOnlyAChange = open?.problem === "topic-shift" || open?.problem === "abnormal-content";
    if (open && (confirmed || !wasOnlyAChange)) badPeriods.push({ ...open, ended: ended ?? "recovered" });
    [open, lastGood, confirmed] = [undefined, time, false];
  }
  return open ? [...badPeriods, open] : badPeriods;
}

/** The spell in which a link already was when it was added, or in which it became another page after it was cited. */
export function badPeriodBeforeAdding(
  badPeriods: readonly BadPeriod[],
  addedAt: Iso,
  citedAt?: Iso,
): BadPeriod | undefined {
  return badPeriods.find(({ from, to, ended, problem, captures }) => {
    // An archive's crawler meets many passing errors, so one alone proves nothing.
    if (from >= addedAt || (captures === 1 && (problem === "server-error" || problem === "unreachable"))) return false;
    const supplanted = ended === "settled" && problem === "topic-shift" && citedAt !== undefined && from > citedAt;
    return !ended || to >= addedAt || supplanted;
  });
}

export function describeBadPeriod({ from, lastGood, problem }: BadPeriod, citedAt?: Iso): string {
  const day = (time: Iso): string => time.slice(0, 10);
  const when = lastGood ? `between ${day(lastGood)} and ${day(from)}` : `by ${day(from)}`;
  const cited = citedAt ? ` It was cited on ${day(citedAt)}.` : "";
  return `It went wrong ${when}, before it was added. ${PROBLEM_WORDS[problem].description}${cited}`;
}
