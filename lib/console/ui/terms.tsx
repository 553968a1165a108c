// The product's terms in a librarian's words.
import type { Child } from "hono/jsx";
import type { LinkStatusView } from "../../app/links.ts";
import { PROBLEM_WORDS, severityRank } from "../../judge/problems.ts";
import { type Condition, groupOf, type Label, type Problem, type Verdict } from "../../judge/terms.ts";
import type { Health } from "../../store/health.ts";
import { Badge, type Tone } from "./page.tsx";

export const HEALTH_WORDS: Readonly<Record<Health, Readonly<{ label: string; tone: Tone | "faint"; hint: string }>>> = {
  healthy: { label: "Healthy", tone: "good", hint: "as they should be" },
  problem: { label: "Problem", tone: "bad", hint: "with an open incident" },
  suspect: { label: "Suspect", tone: "warn", hint: "to be confirmed" },
  unchecked: { label: "Could not check", tone: "info", hint: "to be checked by eye" },
  waiting: { label: "Waiting", tone: "faint", hint: "not visited yet" },
  paused: { label: "Paused", tone: "plain", hint: "not being watched" },
};

const PLAIN_WORDS = {
  ok: "Fine",
  "first-visit": "First visit",
  "no-change": "No change",
  "normal-change": "Normal change",
  "not-judged": "Not judged",
  fine: "Fine",
  problem: "A real problem",
} as const;

export function wordsFor(term: Condition | Verdict | Label | Problem): string {
  return term in PLAIN_WORDS ? PLAIN_WORDS[term as keyof typeof PLAIN_WORDS] : PROBLEM_WORDS[term as Problem].name;
}

/** Red where the cited page is gone or false, and amber where it may only have changed. */
export function toneOf(problem: Problem): Tone {
  if (groupOf(problem as Condition) === "cannot-tell" || problem === "changed") return "info";
  return severityRank(problem) <= severityRank("server-error") ? "bad" : "warn";
}

export function ProblemBadge({ problem }: { problem: Problem }): Child {
  return <Badge tone={toneOf(problem)}>{wordsFor(problem)}</Badge>;
}

export function StatusBadge({
  link,
}: {
  link: Pick<LinkStatusView, "health" | "condition" | "incident" | "vouched">;
}): Child {
  const { health, condition, incident } = link;
  if (health === "problem" && incident) return <ProblemBadge problem={incident.problem} />;
  if (health === "healthy" && link.vouched) return <Badge tone="good">Checked by eye</Badge>;
  const { label, tone } = HEALTH_WORDS[health];
  const doubt =
    condition &&
    condition !== "ok" &&
    { suspect: `${wordsFor(condition)}?`, unchecked: wordsFor(condition) }[health as string];
  return <Badge tone={tone === "faint" ? "plain" : tone}>{doubt || label}</Badge>;
}
