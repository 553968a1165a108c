import type { ComparedRow } from "../../app/comparisons.ts";
import { type Cli, command, option } from "../command.ts";

/** As `git diff --word-diff` marks them. */
const MARKS = { same: ["", ""], added: ["{+", "+}"], removed: ["[-", "-]"] } as const;

const marked = ({ change, spans }: ComparedRow): string =>
  spans.map((span) => (change === "edited" ? MARKS[span.change].join(span.text) : span.text)).join("");

export function declareDiff(cli: Cli): void {
  command<[string, string], { before?: string; after?: string }>(cli, {
    usage: "diff <collection> <url>",
    summary: "show what changed on a page, at its latest change or between two visits",
    group: "Watching links",
    examples: ["diff guides https://example.org/guide"],
    options: [
      option("--before <visit>", "a visit's id, from history (default: the one that saw the version before)"),
      option("--after <visit>", "a visit's id (default: the latest)"),
    ],
    async run(session, [collection, url], options) {
      const link = await (await import("../find.ts")).findLink(session, collection, url);
      const id = options.after ?? (await session.call("listVisits", { id: link.id, limit: 1 })).items[0]?.id;
      if (id === undefined) return session.say("It has not been visited yet.");
      if (!id.startsWith(`${link.id}-`)) throw new Error(`${link.url} has no visit with the id "${id}".`);
      const { before, after, rows, cutShort, damage, summary, unread, ...links } = await session.call("compareVisits", {
        id,
        before: options.before,
      });
      if (damage) throw new Error(damage);
      if (!before) return session.say("No earlier visit saw another version of the page.");
      const changes = [
        ...rows
          .filter(({ change }) => change !== "same" && change !== "moved")
          .map((row) => ({ change: row.change as string, text: marked(row), hidden: row.hidden })),
        ...links.linksAdded.map((text) => ({ change: "link-added", text, hidden: false })),
        ...links.linksRemoved.map((text) => ({ change: "link-removed", text, hidden: false })),
      ];
      const nothing = unread ? "No difference shows in what could be compared." : "The text is the same.";
      await session.print(["change", "text", { name: "hidden", csvOnly: true }], changes, nothing);
      for (const sentence of [...summary, ...(unread ? [unread] : [])]) session.say(sentence);
      for (const { time, hasSnapshot } of [before, after])
        if (!hasSnapshot) session.say(`No page is kept from the visit of ${time}.`);
      session.say(`Compared ${before.time} with ${after.time}.${cutShort ? " More changed than is listed." : ""}`);
    },
  });
}
