// An owner's digest as a letter. Fetched text is made inert, and a broken address is never a link.
import type { Child } from "hono/jsx";
import { MOST_URL_CHARS } from "../../alerts/bulletin.ts";
import { inert, oneLine } from "../../alerts/wording/inert.ts";
import { withoutSecrets } from "../../page/credentials.ts";
import { parseUrl } from "../../page/url.ts";
import { groupBy } from "../../ports/many.ts";
import { counted, grouped } from "../../stats/figures.ts";
import type { Note } from "../../store/records/delivery.ts";
import { explanationOf, faultOf, NO_REPLACEMENT, pageNameOf, summaryOf } from "./wording.ts";
import type { Task } from "./worklist.ts";

export type Digest = Readonly<{
  collection: string;
  owner: string;
  /** How many there are in all, and how many of them the owner has not been told of. */
  tasks: number;
  pages: number;
  news: number;
  /** The first of the news or, in a reminder, of all. */
  listed: readonly Task[];
  /** Absent where the console has no address. */
  worklistUrl?: string;
}>;

const WORDS_CHARS = 200;

type Fact = readonly [name: string, value: string];

function factsOf({ text, sentence, citedAs, newUrl, archivedUrl }: Task): Fact[] {
  const words = text ?? sentence;
  const facts = {
    "Look for": words && `“${inert(words, WORDS_CHARS)}”`,
    "It points to": inert(citedAs, WORDS_CHARS),
    "Change it to": newUrl && oneLine(newUrl, MOST_URL_CHARS),
    "What to do": !newUrl && NO_REPLACEMENT,
    "Archived copy": archivedUrl && oneLine(archivedUrl, MOST_URL_CHARS),
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value] as const] : []));
}

type Place = Readonly<{ label: string; url: string }>;
type Section = Readonly<{ heading: string; place?: Place; tasks: readonly Task[] }>;

function placeOf({ editUrl, citingUrl }: Task): Place | undefined {
  const url = parseUrl(editUrl ?? citingUrl ?? "");
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  return { label: editUrl ? "Edit this page" : "Open this page", url: withoutSecrets(url.href) };
}

const sectionsOf = (listed: readonly Task[]): Section[] =>
  [...groupBy(listed, ({ pageId }) => pageId).values()].flatMap((tasks) =>
    tasks[0] ? { heading: inert(pageNameOf(tasks[0]), WORDS_CHARS), place: placeOf(tasks[0]), tasks } : [],
  );

const lineOf = (place: Place | undefined): string | undefined => place && `${place.label}: ${place.url}`;

const textOf = ({ heading, place, tasks }: Section): string[] => [
  [heading, lineOf(place)].filter(Boolean).join("\n"),
  ...tasks.map((task) =>
    [`* ${faultOf(task)}. ${explanationOf(task)}`, ...factsOf(task).map((fact) => fact.join(": "))].join("\n  "),
  ),
];

const Link = ({ place }: { place?: Place }): Child =>
  place && (
    <p style="margin:8px 0">
      <a href={place.url}>{place.label}</a>
    </p>
  );

const SectionHtml = ({ heading, place, tasks }: Section): Child => (
  <>
    <h2 dir="auto" style="margin:24px 0 0;font-size:18px">
      {heading}
    </h2>
    <Link place={place} />
    {tasks.map((task) => (
      <p style="margin:12px 0;padding-left:12px;border-left:3px solid #d9dee4">
        <b>{faultOf(task)}.</b> {explanationOf(task)}
        {factsOf(task).map(([name, value]) => (
          <>
            <br />
            {name}: <span dir="auto">{value}</span>
          </>
        ))}
      </p>
    ))}
  </>
);

function introOf({ tasks, news }: Digest): string {
  if (news === 0) return "This is a reminder. These links on pages that you look after still need mending.";
  const rest = tasks > news ? ` You have already heard of ${counted(tasks - news, "other")}.` : "";
  return `These links on pages that you look after no longer lead readers to the right place.${rest}`;
}

export function letterOf(digest: Digest): Note {
  const { tasks, pages, news, listed, worklistUrl } = digest;
  const collection = oneLine(digest.collection, 60);
  const heading = summaryOf(tasks, pages);
  const sections = sectionsOf(listed);
  const unlisted = (news || tasks) - listed.length;
  const more = unlisted > 0 ? `And ${grouped(unlisted)} more.` : undefined;
  const worklist = worklistUrl ? { label: "Open your worklist", url: worklistUrl } : undefined;
  const unsubscribe = worklistUrl ? { label: "Unsubscribe", url: `${worklistUrl}/unsubscribe` } : undefined;
  const reason = [
    `You get this because pages in “${collection}” name ${inert(digest.owner, WORDS_CHARS)} as their owner.`,
    worklistUrl
      ? "Anyone with this mail can open your worklist, so do not forward it."
      : "To stop it, ask the collection's curator.",
  ].join(" ");
  const paragraphs = [
    `${heading}\nCollection: ${collection}`,
    introOf(digest),
    lineOf(worklist),
    ...sections.flatMap(textOf),
    more,
    ["-- ", reason, lineOf(unsubscribe)].filter(Boolean).join("\n"),
  ];
  const html = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width" />
        <title>{heading}</title>
      </head>
      <body style="max-width:600px;margin:0 auto;padding:16px;font:16px/1.5 sans-serif;overflow-wrap:anywhere">
        <h1 style="font-size:22px">{heading}</h1>
        <p>{introOf(digest)}</p>
        <Link place={worklist} />
        {sections.map(SectionHtml)}
        {more && <p>{more}</p>}
        <hr />
        <p style="font-size:13px">{reason}</p>
        <Link place={unsubscribe} />
      </body>
    </html>
  );
  return {
    kind: "worklist",
    subject: `${news === 0 ? "Reminder: " : ""}${heading} (${collection})`,
    text: `${paragraphs.filter(Boolean).join("\n\n")}\n`,
    html: `<!doctype html>${html}`,
    unsubscribeUrl: unsubscribe?.url,
  };
}
