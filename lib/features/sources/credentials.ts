// The user name and password with which a source is read and written. They have a row of their own, so that nothing
// which shows or exports a source can show them by mistake.

import { echoMaskOf } from "../../page/credentials.ts";
import { editableUrl } from "../../page/url.ts";
import type { Iso } from "../../ports/clock.ts";
import { idFrom } from "../../ports/ids.ts";
import { collect } from "../../ports/many.ts";
import { recordType } from "../../ports/records.ts";
import type { Table } from "../../ports/table.ts";
import { collectionPk } from "../../store/records/collection.ts";

export type Credential = Readonly<{
  collectionId: string;
  /** What the citations that it is for have as their `source`. */
  source: string;
  /** The address of the system that it was given for. It is sent to no other origin. */
  url: string;
  user: string;
  secret: string;
  savedAt: Iso;
  savedBy: string;
}>;

const PREFIX = "credential#";

export const credentials = recordType<Credential, Pick<Credential, "collectionId" | "source">>(
  ({ collectionId, source }) => ({ pk: collectionPk(collectionId), sk: PREFIX + idFrom(source) }),
);

/** A collection has no more of them than it has sources and lists. */
export const credentialsOf = (table: Table, collectionId: string): Promise<Credential[]> =>
  collect(credentials.all(table, { pk: collectionPk(collectionId), prefix: PREFIX }));

/** A server's own words, which may repeat the password that it was sent. */
export function withoutSecret(text: string, { url, user, secret }: Credential): string {
  const [username, password] = [user, secret].map(encodeURIComponent);
  return echoMaskOf(Object.assign(editableUrl(url), { username, password }).href)?.data(text) ?? text;
}
