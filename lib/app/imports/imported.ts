// When each named list was last imported, so that the lists can be shown without going through the links.
import { z } from "zod";
import type { Iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { recordType } from "../../ports/records.ts";
import { collectionPk } from "../../store/records/collection.ts";
import { time } from "../fields.ts";
import { onCollection } from "../operation.ts";
import { pageInput, pageOf } from "../paging.ts";

type ImportedList = Readonly<{ collectionId: string; name: string; importedAt: Iso; links: number }>;

const PREFIX = "list#";

export const importedLists = recordType<ImportedList, Pick<ImportedList, "collectionId" | "name">>(
  ({ collectionId, name }) => ({
    pk: collectionPk(collectionId),
    sk: PREFIX + idFrom(name),
  }),
);

export const listImportedLists = onCollection({
  method: "GET",
  path: "/collections/{id}/lists",
  summary: "List the named lists that have been imported, each with its last import",
  needs: "viewer",
  input: pageInput,
  output: pageOf(
    z.object({ name: z.string(), importedAt: time, links: z.int().describe("Its rows that gave a link.") }),
  ),
  async run({ home, collection }, { limit, cursor }) {
    const page = await importedLists.query(home.table, {
      pk: collectionPk(collection.id),
      prefix: PREFIX,
      limit,
      cursor,
    });
    const items = page.items.map(({ name, importedAt, links }) => ({ name, importedAt, links }));
    return { ...page, items: items.sort((a, b) => a.name.localeCompare(b.name, "en")) };
  },
});
