// A page without text but with scripts looks like an application. Its past tells the two apart: a site that has become
// an application has new scripts, whereas a page that was emptied has those that it had beside its text.
import type { Page } from "../page/page.ts";
import type { Observation } from "./contract.ts";
import { hasText } from "./signs/notice.ts";
import { digestOf } from "./signs/sign.ts";
import type { Assessment } from "./terms.ts";
import type { StepInput } from "./turn.ts";

const SCRIPT_FILE = /^[^?#]*\.m?js(?=$|[?#])/i;

/** A query is left out, since it often changes with each request. The count stands for the inline scripts. */
function scriptsOf({ markup: { embeds, tags } }: Page): string {
  const files = embeds.flatMap((url) => SCRIPT_FILE.exec(url) ?? []);
  return digestOf([tags.script, ...files.sort()].join(" "));
}

/** Nothing if the scripts could draw the text, as a framework's can and as they did where a browser was used. */
export function scriptsBesideText({ page, rendered }: Observation): string | undefined {
  const isPlain = page?.markup.tags.script && !page.markup.mountPoint && !rendered;
  return isPlain && hasText(page) ? scriptsOf(page) : undefined;
}

export const mayBeEmptied = ({ track, observation }: StepInput): boolean =>
  observation.condition === "needs-browser" && track.scripts !== undefined && observation.fingerprint !== undefined;

export function isEmptied(turn: StepInput): boolean {
  const { page } = turn.observation;
  if (!page || !mayBeEmptied(turn) || page.markup.mountPoint) return false;
  return scriptsOf(page) === turn.track.scripts && !hasText(page);
}

export const EMPTIED: Assessment = {
  condition: "blank",
  reasons: ["Its text is gone. It has only the scripts that it had before, so a browser is unlikely to show more."],
};
