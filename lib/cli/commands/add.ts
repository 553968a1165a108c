import type { LinkEntry } from "../../formats/links/entry.ts";
import { type Cli, command, EXIT, encodingOption, option } from "../command.ts";
import type { Input, ListFile } from "../inputs.ts";
import type { Session } from "../session.ts";

type AddRow = Readonly<{
  url: string;
  title: string | null;
  outcome: "added" | "duplicate" | "invalid";
  where: string;
  reason?: string;
}>;
type Answer = Pick<AddRow, "url" | "outcome" | "reason">;

const LINKS_AT_A_TIME = 500;

/** One answer for each entry. With no collection, as in a dry run of a new one, every valid link is new. */
async function offer(
  session: Session,
  id: string | undefined,
  entries: readonly LinkEntry[],
  source?: string,
  dryRun?: boolean,
): Promise<Answer[]> {
  const valid = entries.filter(({ url }) => url !== undefined);
  const urls = valid.map(({ cited, url = cited, title, notes, tags, owner, citedBy, citedAt }) => ({
    url,
    cited,
    title,
    notes,
    tags,
    owner,
    citedBy,
    citedAt,
  }));
  const answers =
    id === undefined ? [] : (await session.call("addResources", { id, urls, source, dryRun })).items.reverse();
  return entries.map(({ url, cited, problem }) =>
    url === undefined
      ? { url: cited, outcome: "invalid", reason: problem }
      : (answers.pop() ?? { url, outcome: "added" }),
  );
}

/** The links are sent by themselves, so the file must follow if its records are to be exported corrected. */
async function keepRecords(session: Session, id: string, file: ListFile, encoding?: string): Promise<void> {
  const [{ followJob }, { upload }] = await Promise.all([import("../jobs.ts"), import("../transfer.ts")]);
  const input = { id, source: file.name, encoding, upload: await upload(session, id, file) };
  await followJob(session, await session.call("keepMarcRecords", input), "records kept");
}

async function* entriesOf({ entries, rest }: Input): AsyncGenerator<LinkEntry> {
  yield* entries;
  for await (const more of rest ?? []) yield* more;
}

export function declareAdd(cli: Cli): void {
  command<[string, string[]], { dryRun?: boolean; encoding?: string }>(cli, {
    usage: "add <collection> <url-or-file...>",
    summary: "add links to a collection, making it if need be",
    group: "Every day",
    examples: [
      "add guides https://example.org/guide",
      "add guides bookmarks.html links.csv --dry-run",
      "add guides - < links.txt",
    ],
    options: [option("--dry-run", "show what would be added, and change nothing"), encodingOption()],
    fetches: true,
    async run(session, [name, args], { dryRun, encoding }) {
      const [{ readInputs }, { ensureCollection, findCollectionId }, { batches }, { HashedSet }] = await Promise.all([
        import("../inputs.ts"),
        import("../find.ts"),
        import("../../ports/many.ts"),
        import("../../ports/hashed.ts"),
      ]);
      const { inputs, unread } = await readInputs(session, args, encoding, { inParts: true });
      if (inputs.length === 0) return EXIT.failed;
      const anyValid = inputs.some(({ entries, rest }) => rest || entries.some(({ url }) => url !== undefined));
      const known = await findCollectionId(session, name);
      const id = known ?? (dryRun || !anyValid ? undefined : await ensureCollection(session, name));
      const named = inputs.flatMap(({ source }) => source ?? []);
      const { moveTakerFor, newAmong, suggestEarlierLists } = await import("../adding-lists.ts");
      const isAmongOthers = known !== undefined && named.length > 0;
      const takeMoves = isAmongOthers ? await moveTakerFor(session, known, dryRun) : undefined;
      const newLists = isAmongOthers && !dryRun ? await newAmong(session, known, named) : [];

      const rows = await session.rows<AddRow>(["url", "title", "outcome", { name: "where", csvOnly: true }, "reason"]);
      const isCounted = inputs.every(({ rest }) => !rest);
      const total = inputs.reduce((sum, { entries }) => sum + entries.length, 0);
      const tally = { added: 0, duplicate: 0, invalid: 0 };
      const seen = new HashedSet();
      for (const input of inputs) {
        const { source, marcFile } = input;
        for await (const some of batches(entriesOf(input), LINKS_AT_A_TIME)) {
          const offered = source !== undefined && takeMoves ? await takeMoves(some) : some;
          const answers = await offer(session, id, offered, source, dryRun);
          for (const [i, { url, outcome: said, reason }] of answers.entries()) {
            // The answer's address is masked, so two that differ only in a credential would look like one.
            const { title = null, where = "", url: whole = url, warning } = some[i] ?? {};
            const outcome = !seen.add(whole) && said === "added" ? "duplicate" : said;
            tally[outcome]++;
            if (outcome === "invalid")
              session.say(`${source ? `${source}, ` : ""}${where}: left out "${url.slice(0, 200)}". ${reason}`);
            rows.write({ url, title, outcome, where, reason: reason ?? warning });
          }
          session.progress.show(
            "links read",
            tally.added + tally.duplicate + tally.invalid,
            isCounted ? total : undefined,
          );
        }
        if (marcFile && id !== undefined && !dryRun) await keepRecords(session, id, marcFile, encoding);
      }
      rows.end();
      session.say(
        `${dryRun ? "Would add" : "Added"} ${tally.added}; ${tally.duplicate} there already; ${tally.invalid} invalid.`,
      );
      // Comparing reads the whole collection, and a list that is mostly new replaces none.
      if (isAmongOthers && newLists.length > 0 && tally.duplicate > 0 && 3 * tally.duplicate >= tally.added)
        await suggestEarlierLists(session, name, known, newLists);
      return unread > 0 || (!anyValid && total > 0) ? EXIT.failed : EXIT.done;
    },
  });
}
