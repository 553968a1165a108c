// Whether a collection publishes the readers' script, and how the script is put together.
import type { Iso } from "../../ports/clock.ts";
import { recordType } from "../../ports/records.ts";
import type { PublishedScript } from "../../store/published.ts";
import { collectionPk } from "../../store/records/collection.ts";
import code from "./browser/main.ts.text.js";
import type { AddressRule } from "./rules.ts";

type Counts = { replacements: number; notices: number; leftOut: number };

/** Present while the script is switched on. The rest is there once it has been made. */
type Publication = Partial<Readonly<Counts>> &
  Readonly<{
    collectionId: string;
    publishedAt?: Iso;
    /** Hosts whose pages a curator says are public, whatever their addresses are inside the campus. */
    publicHosts?: readonly string[];
    /** The first few hosts whose pages were left out for having private addresses. */
    privateHosts?: readonly string[];
  }>;

export const MOST_HOSTS = 50;

export const publications = recordType<Publication, { collectionId: string }>(({ collectionId }) => ({
  pk: collectionPk(collectionId),
  sk: "readers-script",
}));

export const scriptOf = (collectionId: string): PublishedScript => ({ collectionId, name: "readers.js" });

/** Every reader has to fetch them. */
const MOST_RULE_CHARS = 2_000_000;

/** Where there is no room for all, the notices come first, since they keep readers from harm. */
export async function scriptWith(
  parts: () => AsyncIterable<readonly AddressRule[]>,
): Promise<Readonly<{ text: string; counts: Counts }>> {
  const counts = { replacements: 0, notices: 0, leftOut: 0 };
  const lines: string[] = [];
  let chars = 0;
  for (const kind of ["notices", "replacements"] as const) {
    for await (const part of parts()) {
      for (const [address, rule] of part.filter(([, each]) => "notice" in each === (kind === "notices"))) {
        const line = `${JSON.stringify(address)}:${JSON.stringify(rule)}`;
        chars += line.length;
        if (chars <= MOST_RULE_CHARS) lines.push(line);
        counts[chars <= MOST_RULE_CHARS ? kind : "leftOut"]++;
      }
    }
  }
  return { text: `((rules)=>{${code}})({\n${lines.join(",\n")}\n});\n`, counts };
}
