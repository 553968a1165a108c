// Where a link is cited. A link may have any number of citations, so they come a page at a time.
import { z } from "zod";
import type { Table } from "../ports/table.ts";
import { pageOfCitations } from "../store/citations/read.ts";
import { newAddressFor } from "../store/citations/state.ts";
import type { Link } from "../store/records/link.ts";
import { time } from "./fields.ts";
import { onLink } from "./operation.ts";
import { MOST_ITEMS, pageInput, pageOf } from "./paging.ts";

const optionalText = z.string().optional();

const citationView = z
  .object({
    cited: z.string(),
    source: optionalText,
    recordId: optionalText,
    title: optionalText,
    url: optionalText,
    owner: optionalText,
    text: optionalText.describe("The link's words."),
    sentence: optionalText,
    editUrl: optionalText.describe("Where the citing page is edited."),
    citedAt: time.optional(),
    newUrl: optionalText.describe("What it should now read, if that is something else."),
  })
  .meta({ id: "Citation" });

export type CitationView = z.infer<typeof citationView>;

async function pageOfViews(table: Table, link: Link, asked: Parameters<typeof pageOfCitations>[2]) {
  const page = await pageOfCitations(table, link, asked);
  return { ...page, items: page.items.map((citation) => ({ ...citation, newUrl: newAddressFor(link, citation) })) };
}

/** The fields with which a link or an incident shows its first citations. */
export const citationFields = {
  citations: z.array(citationView).readonly().describe(`At most ${MOST_ITEMS}.`),
  citationCount: z.int(),
  citationsCursor: optionalText.describe("Present if there are more. Give it to `listResourceCitations`."),
};

export async function citationFieldsOf(table: Table, link: Link): Promise<z.infer<z.ZodObject<typeof citationFields>>> {
  const { items, total, cursor } = await pageOfViews(table, link, { limit: MOST_ITEMS });
  return { citations: items, citationCount: total, citationsCursor: cursor };
}

export const listResourceCitations = onLink({
  method: "GET",
  path: "/resources/{id}/citations",
  summary: "List the places that cite a link",
  needs: "viewer",
  input: {
    ...pageInput,
    cursor: z
      .string()
      .regex(/^[\da-f]{32}$/, "must come from the page before")
      .optional()
      .describe("From the page before, or a link's `citationsCursor`."),
  },
  output: pageOf(citationView).extend({ total: z.int() }),
  run: ({ home, link }, page) => pageOfViews(home.table, link, page),
});
