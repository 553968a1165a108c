// A collection's named lists, so that they can be shown without going through the links.
import type { Iso } from "../../ports/clock.ts";
import { guardPassed } from "../../ports/errors.ts";
import { idFrom } from "../../ports/ids.ts";
import { recordType } from "../../ports/records.ts";
import { rowAbsent, type Table } from "../../ports/table.ts";
import { collectionPk } from "./collection.ts";

/** Only an import says when it read the list, and how many links that had. */
type ImportedList = Readonly<{ collectionId: string; name: string; importedAt?: Iso; links?: number }>;

export const LIST_PREFIX = "list#";

export const importedLists = recordType<ImportedList, Pick<ImportedList, "collectionId" | "name">>(
  ({ collectionId, name }) => ({ pk: collectionPk(collectionId), sk: LIST_PREFIX + idFrom(name) }),
);

/** For a list that came by `add`, or into a store of format 1. */
export async function noteList(table: Table, collectionId: string, name: string): Promise<void> {
  await guardPassed(table.put(importedLists.toRow({ collectionId, name }), rowAbsent));
}
