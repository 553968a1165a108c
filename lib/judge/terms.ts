// The words in which a visit is described. Users' scripts depend on them.

export const CONDITION_GROUPS = {
  fine: ["ok"],
  failed: ["not-found", "server-error", "unreachable", "invalid"],
  wrong: ["soft-404", "error-page", "blank", "directory-listing", "default-page", "redirect-stub", "parked", "spam"],
  "not-cited": ["institution-page", "other-language", "off-topic", "other-edition"],
  "cannot-tell": ["blocked", "login-wall", "consent-wall", "needs-browser", "disallowed"],
} as const;

export type ConditionGroup = keyof typeof CONDITION_GROUPS;
/** What a page is, from one visit alone. */
export type Condition = (typeof CONDITION_GROUPS)[ConditionGroup][number];

export const CONDITIONS: readonly Condition[] = Object.values(CONDITION_GROUPS).flat();

const GROUP_OF = Object.fromEntries(
  Object.entries(CONDITION_GROUPS).flatMap(([group, conditions]) => conditions.map((condition) => [condition, group])),
) as Record<Condition, ConditionGroup>;

export const groupOf = (condition: Condition): ConditionGroup => GROUP_OF[condition];

export const ABNORMAL_VERDICTS = ["too-slow", "too-fast", "topic-shift", "abnormal-content"] as const;
export const VERDICTS = ["first-visit", "no-change", "normal-change", ...ABNORMAL_VERDICTS, "not-judged"] as const;
/** How a visit compares with the page's own habit. */
export type Verdict = (typeof VERDICTS)[number];

/** What an incident is about. `changed` arises only under the sensitivity `every-change`. */
export type Problem =
  | Exclude<Condition, "ok">
  | (typeof ABNORMAL_VERDICTS)[number]
  | "missing-phrase"
  | "missing-anchor"
  | "access-withdrawn"
  | "changed";

/** What a curator can say of a visit: the six labels of Bogen, Furuta and Shipman (2012), or one of two plain ones. */
export const LABELS = ["no-change", "normal-change", ...ABNORMAL_VERDICTS, "fine", "problem"] as const;
export type Label = (typeof LABELS)[number];

export const meansFine = (label: Label): boolean => ["no-change", "normal-change", "fine"].includes(label);

export const SENSITIVITIES = ["quiet", "normal", "every-change"] as const;
export type Sensitivity = (typeof SENSITIVITIES)[number];

/** A condition, with the sentences that explain it to a librarian. */
export type Assessment = Readonly<{ condition: Condition; reasons: readonly string[] }>;

/** What the curator said the link leads to: its title or anchor text. */
export type Expectation = Readonly<{ title?: string }>;
