// What a task says, on the screen and in the mail, to someone who has never seen linkdrift.
import { PROBLEM_WORDS } from "../../judge/problems.ts";
import { counted } from "../../stats/figures.ts";
import type { Task } from "./worklist.ts";

export const pageNameOf = ({ citedBy, citingUrl, recordId, source }: Task): string =>
  citedBy ?? citingUrl ?? (recordId ? `Record ${recordId}` : (source ?? "Links that were added by hand"));

export const faultOf = ({ problem }: Task): string => (problem ? PROBLEM_WORDS[problem].name : "New address");

export const explanationOf = ({ problem }: Task): string =>
  problem ? PROBLEM_WORDS[problem].description : "The page is now to be cited at another address.";

export const NO_REPLACEMENT = "No new address is known yet. Find another page, or take the link out.";

export const summaryOf = (tasks: number, pages: number): string =>
  `${counted(tasks, "link")} to mend on ${counted(pages, "page")}`;
