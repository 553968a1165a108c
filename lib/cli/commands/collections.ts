import type { Option } from "commander";
import type { InputOf, OutputOf } from "../../app/registry.ts";
import type { Focus } from "../../page/page.ts";
import { type Cli, command, listOption, numberOption, option } from "../command.ts";
import type { Session } from "../session.ts";

type Switch = "on" | "off" | "default";

type SetOptions = Readonly<{
  every?: number;
  sensitivity?: "quiet" | "normal" | "every-change" | "default";
  watch?: string;
  ignore?: string;
  phrase?: string[];
  silenceAlerts?: Switch;
  name?: string;
  description?: string;
  robots?: "obey" | "ignore";
  term?: string[];
  url?: string;
  force?: boolean;
  title?: string;
  notes?: string;
  owner?: string;
  tag?: string[];
  watchPassage?: string;
  ignorePassage?: string;
}>;

const OF_A_COLLECTION = ["name", "description", "robots", "term"] as const;
const OF_A_LINK = ["url", "title", "notes", "owner", "tag", "watchPassage", "ignorePassage"] as const;

const setOptions = (): Option[] => [
  numberOption("--every <hours>", "the time between visits; 0 for the default"),
  option("--sensitivity <level>", "how readily to alert").choices(["quiet", "normal", "every-change", "default"]),
  option("--watch <selector>", "watch only this part of the page (CSS)"),
  option("--ignore <selector>", "ignore these parts of the page (CSS)"),
  option("--watch-passage <words>", "watch only the part of a link's page that has these words").conflicts("watch"),
  option("--ignore-passage <words>", "also ignore the part of a link's page that has these words").conflicts("ignore"),
  listOption("--phrase <text>", "a phrase that must stay; repeat for more"),
  listOption("--term <text>", "a term whose coming or going matters in a collection; repeat for more"),
  option("--silence-alerts <switch>", "alert when a lively page goes quiet").choices(["on", "off", "default"]),
  option("--name <name>", "a collection's name"),
  option("--description <text>", "a collection's description"),
  option("--robots <rule>", "what a collection does about robots.txt").choices(["obey", "ignore"]),
  option("--url <url>", "a link's new address"),
  option("--force", "take a new address without looking at it, or a selector that matches nothing"),
  option("--title <text>", "what a link should lead to"),
  option("--notes <text>", "a link's notes"),
  option("--owner <owner>", "a link's owner"),
  listOption("--tag <tag>", "a link's tag; repeat for more"),
];

/** An empty value, or `default`, clears a setting. */
const orCleared = <T>(value: T | undefined): Exclude<T, "default"> | null | undefined =>
  value === "" || value === 0 || value === "default" ? null : (value as Exclude<T, "default">);

function watchingOf({
  every,
  sensitivity,
  watch,
  ignore,
  phrase,
  silenceAlerts,
}: SetOptions): NonNullable<InputOf<"updateCollection">["watching"]> {
  return {
    everyHours: orCleared(every),
    sensitivity: orCleared(sensitivity),
    watch: orCleared(watch),
    ignore: orCleared(ignore),
    phrases: phrase && (phrase.some(Boolean) ? phrase.filter(Boolean) : null),
    silence: silenceAlerts && { on: true, off: false, default: null }[silenceAlerts],
  };
}

/** Showing needs only a viewer's role, and leaves no change in the log. */
const changesNothing = (...changes: object[]): boolean =>
  changes.flatMap(Object.values).every((it) => it === undefined);

async function awaitRescheduling(session: Session, id: string): Promise<void> {
  const { job } = await session.call("getSchedule", { id });
  if (job && !job.endedAt) await (await import("../jobs.ts")).followJob(session, job, "links rescheduled");
}

/** Finds the selectors for the passages that were quoted, and says what each covers. */
async function selectorsFor(session: Session, id: string, options: SetOptions): Promise<Focus> {
  async function partWith(passage: string | undefined): Promise<OutputOf<"findParts">["items"][number] | undefined> {
    const [part] = passage === undefined ? [] : (await session.call("findParts", { id, passage })).items;
    if (part)
      session.say(`That is "${part.selector}", which holds ${Math.round(part.share * 100)}% of the page's text.`);
    return part;
  }
  const [watched, ignored] = [await partWith(options.watchPassage), await partWith(options.ignorePassage)];
  return { ...(watched && { watch: watched.selector }), ...(ignored && { ignore: ignored.ignore }) };
}

async function change(session: Session, id: string, link: string | undefined, options: SetOptions): Promise<object> {
  const misplaced = (link === undefined ? OF_A_LINK : OF_A_COLLECTION).find((name) => options[name] !== undefined);
  if (misplaced)
    throw new Error(
      `--${misplaced.replace("Passage", "-passage")} is a setting of ${link === undefined ? "one link: name it after the collection" : "the collection: leave out the link"}.`,
    );
  const watching = watchingOf(options);
  if (link === undefined) {
    const changes = {
      name: options.name,
      description: orCleared(options.description),
      ignoreRobots: options.robots && options.robots === "ignore",
      terms: options.term?.filter(Boolean),
    };
    const now = await (changesNothing(changes, watching)
      ? session.call("getCollection", { id })
      : session.call("updateCollection", { id, ...changes, watching, force: options.force }));
    if (options.every !== undefined) await awaitRescheduling(session, now.id);
    const { name, description, paused, ignoreRobots, terms } = now;
    return {
      name,
      description,
      paused,
      robots: ignoreRobots ? "ignore" : "obey",
      ...now.watching,
      ...(terms.length > 0 && { terms }),
    };
  }
  const found = await (await import("../find.ts")).findLink(session, id, link);
  Object.assign(watching, await selectorsFor(session, found.id, options));
  const changes = {
    url: options.url,
    title: orCleared(options.title),
    notes: orCleared(options.notes),
    owner: orCleared(options.owner),
    tags: options.tag?.filter(Boolean),
  };
  const now = await (changesNothing(changes, watching)
    ? session.call("getResource", { id: found.id })
    : session.call("updateResource", { id: found.id, ...changes, watching, force: options.force }));
  if ("warning" in now && now.warning) session.say(String(now.warning));
  if (options.url !== undefined) await (await import("../elsewhere.ts")).offerElsewhere(session, now.id);
  const { url, expectedTitle, notes, owner, tags, paused } = now;
  return { url, title: expectedTitle, notes, owner, tags, paused, ...now.watching };
}

export function declareCollections(cli: Cli): void {
  command(cli, {
    usage: "list",
    summary: "list the collections",
    group: "Watching links",
    examples: ["list"],
    async run(session) {
      const totals = (["healthy", "problem", "suspect", "unchecked", "waiting"] as const).map((name) => ({
        name,
        value: (row: { totals: Record<string, number> }) => row.totals[name],
      }));
      await session.print(
        ["name", "links", ...totals, "paused", { name: "id", csvOnly: true }],
        session.all("listCollections", {}),
        'There are no collections yet. "linkdrift add" makes one.',
      );
    },
  });
  command<[string, string | undefined], SetOptions>(cli, {
    usage: "set <collection> [url]",
    summary: "show or change the settings of a collection, or of one of its links",
    group: "Watching links",
    examples: [
      "set guides --every 168 --sensitivity quiet",
      'set guides --term "climate change" --term equity',
      'set guides https://example.org/guide --watch main --phrase "Opening hours"',
      'set guides https://example.org/guide --ignore-passage "Latest news"',
      'set guides https://example.org/guide --watch ""',
    ],
    options: setOptions(),
    fetches: true,
    async run(session, [id, link], options) {
      const settings = await change(session, id, link, options);
      await session.print(
        Object.keys(settings).map((name) => ({ name })),
        [settings],
      );
    },
  });
}
