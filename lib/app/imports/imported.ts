// The named lists that a collection's links have come from.
import { z } from "zod";
import { collectionPk } from "../../store/records/collection.ts";
import { importedLists, LIST_PREFIX } from "../../store/records/list.ts";
import { time } from "../fields.ts";
import { onCollection } from "../operation.ts";
import { pageInput, pageOf } from "../paging.ts";

export const listImportedLists = onCollection({
  method: "GET",
  path: "/collections/{id}/lists",
  summary: "List the named lists that have been imported, each with its last import",
  needs: "viewer",
  input: pageInput,
  output: pageOf(
    z.object({
      name: z.string(),
      importedAt: time.optional().describe("Absent for a list that was added, or imported by 0.1.0."),
      links: z.int().optional().describe("Its rows that gave a link."),
    }),
  ),
  async run({ home, collection }, { limit, cursor }) {
    const page = await importedLists.query(home.table, {
      pk: collectionPk(collection.id),
      prefix: LIST_PREFIX,
      limit,
      cursor,
    });
    const items = page.items.map(({ name, importedAt, links }) => ({ name, importedAt, links }));
    return { ...page, items: items.sort((a, b) => a.name.localeCompare(b.name, "en")) };
  },
});
