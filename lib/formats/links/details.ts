// What a row of a table, or an object in JSON, says about its links.
import type { Role } from "./columns.ts";
import { type Details, dateIn, MOST_TAGS } from "./gatherer.ts";
import { isInactiveSeed, isRounded, plainNumber } from "./library-reports.ts";

const roundedWarning = (number: string): string =>
  `A spreadsheet has rounded the record's number to ${number}. Export the report again, and import it unopened.`;

/** `all` gives the values of a record that have a role. */
export function detailsBy(all: (role: Role) => string[], isSeed: boolean): Details {
  const title = all("title")[0] ?? all("publication")[0];
  const ids = [...all("catalogueId").map(plainNumber), ...all("recordId")];
  const [firstId = "", recordId] = [ids[0], ids.find((id) => !isRounded(id))];
  return {
    title,
    notes: all("notes").join(" "),
    tags: all("tags").flatMap((cell) => cell.split(/[;|]/.test(cell) ? /[;|]/ : ",", MOST_TAGS)),
    owner: all("owner").find((cell) => cell.includes("@")) ?? all("owner")[0],
    // A row with an id is a record, so its title names what cites the link.
    citedBy: { recordId, title: all("citerTitle")[0] ?? (firstId ? title : undefined), url: all("citerUrl")[0] },
    citedAt: all("citedAt").map(dateIn).find(Boolean),
    isInactive: isSeed && isInactiveSeed(all),
    warning: isRounded(firstId) ? roundedWarning(firstId) : undefined,
  };
}
