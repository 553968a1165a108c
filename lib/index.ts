// What the package offers to other programs: judging pages that they fetch themselves.
// docs/programmers/library.md has an example.
import { assess } from "./judge/condition/assess.ts";
import { isDenial } from "./judge/condition/denial.ts";
import { fingerprintToCompare, raisesAlert } from "./judge/observing.ts";
import { decodeModel, encodeModel, step, type Track } from "./judge/step.ts";
import type { Condition, Verdict } from "./judge/terms.ts";
import type { Page } from "./page/page.ts";
import { readPage } from "./page/read.ts";
import { FORMAT, refuseNewerFormat } from "./ports/records.ts";

export type { Condition, Verdict };

/** What a server answered, after any redirects. */
export type Answer = Readonly<{
  url: string;
  status: number;
  body: Uint8Array | string;
  contentType?: string;
  finalUrl?: string;
}>;

export type PageCheck = Readonly<{ condition: Condition; title: string; reasons: readonly string[] }>;

export type PageJudgement = PageCheck &
  Readonly<{
    verdict: Verdict;
    score: number;
    /** A problem is confirmed by this visit, or has turned into another. */
    alert: boolean;
    /** All that has been learnt of the page. Keep it as it is, and pass it with the next visit. */
    memory: string;
  }>;

async function see({
  url,
  finalUrl = url,
  status,
  body,
  contentType,
}: Answer): Promise<{ page: Page; check: PageCheck; fingerprint?: string; denied?: true }> {
  // A string has been decoded already, whatever charset its page names.
  const page = await readPage(typeof body === "string" ? Buffer.from(`\ufeff${body}`) : body, {
    url: finalUrl,
    contentType,
  });
  const exchange = { url, finalUrl, status, contentType };
  const assessment = assess(exchange, page);
  return {
    page,
    check: { ...assessment, title: page.title },
    fingerprint: fingerprintToCompare(exchange, assessment, page),
    denied: isDenial(exchange, assessment, page) || undefined,
  };
}

/** Says what a page is, from one answer alone. */
export async function checkPage(answer: Answer): Promise<PageCheck> {
  return (await see(answer)).check;
}

/** Compares an answer with the page's habit. Give each page's visits in order of time. */
export async function judgePage(
  answer: Answer,
  { time = new Date(), memory }: Readonly<{ time?: Date; memory?: string }> = {},
): Promise<PageJudgement> {
  const { check, ...seen } = await see(answer);
  const known: { v?: number; track?: Track; model?: string } = JSON.parse(memory ?? "{}");
  refuseNewerFormat(known.v, "This memory");
  const model = known.model === undefined ? undefined : decodeModel(Buffer.from(known.model, "base64"));
  const outcome = step(
    { track: known.track, model },
    { ...check, ...seen, url: answer.url, timeMs: time.getTime() },
    {},
  );
  const { verdict, score, reasons } = outcome.judgement;
  const learnt = outcome.model ? Buffer.from(encodeModel(outcome.model)).toString("base64") : known.model;
  return {
    ...check,
    verdict,
    score,
    reasons: [...check.reasons, ...reasons],
    alert: raisesAlert(outcome.event?.type),
    memory: JSON.stringify({ v: FORMAT, track: outcome.track, model: learnt }),
  };
}
