// A new address as a curator typed it, looked at before it is taken.
import { z } from "zod";
import { anchorOf } from "../formats/links/readdress.ts";
import { MERGED } from "../pipeline/curation/merging.ts";
import { lookAtReplacement, warningOrRefusal } from "../pipeline/curation/replacement.ts";
import { isPresentAddress, type NewAddress } from "../pipeline/curation/triage.ts";
import { findByUrls } from "../store/memberships.ts";
import { typedUrl } from "./fields.ts";
import type { OnLink } from "./operation.ts";

export const force = z
  .boolean()
  .optional()
  .describe("Take a new address without looking at it. Otherwise one that is found broken is refused.");

export const warning = z
  .string()
  .optional()
  .describe("Why the new address should be opened by eye, or that the link was merged.");

export const typedAddress = (typed: string): NewAddress => ({ url: typedUrl(typed), anchor: anchorOf(typed) });

/** Refuses a broken address, and answers with a warning about a doubtful one, or one that another link has. */
export async function vetAddress(context: OnLink, address: NewAddress): Promise<string | undefined> {
  const { home, link } = context;
  const [holder = link.id] = await findByUrls(home.table, link.collectionId, [address.url]);
  // This is refused whatever the page is like, so no visit is spent on it.
  if (isPresentAddress(link, address)) return undefined;
  const doubt = warningOrRefusal(await lookAtReplacement(home, context, address), "url");
  return holder === link.id ? doubt : `${MERGED} ${doubt ?? ""}`.trim();
}
