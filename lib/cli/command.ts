// How a command is declared. Declaring loads nothing heavy, so that `--help` answers at once:
// a command's module imports only types at its top, and the rest with `import()` when it runs.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { CommonOptions, Session } from "./session.ts";

export const EXIT = { done: 0, found: 1, failed: 2 } as const;

/** The jobs that commands are grouped by in the help, in their order there. */
export const HELP_GROUPS = [
  "Every day",
  "Bringing links in",
  "Watching links",
  "Problems and repairs",
  "Telling people",
  "Archives and exports",
  "Knowing a collection",
  "Finding more links",
  "Running an installation",
  "Research",
] as const;

type Action = (session: Session) => Promise<number | undefined>;

/** The program, or a group of commands such as `token`, and the way to run one of its actions. */
export type Cli = Readonly<{ parent: Command; perform(options: CommonOptions, action: Action): Promise<void> }>;

export type Declaration<Args extends unknown[], Options> = Readonly<{
  /** The name and its arguments, as in `add <collection> <url-or-file...>`. */
  usage: string;
  summary: string;
  /** The heading that it stands under in the help. */
  group?: (typeof HELP_GROUPS)[number];
  /** Without the leading `linkdrift`. */
  examples: readonly string[];
  options?: readonly Option[];
  /** It may fetch, so it takes `--allow-private` and `--host-delay`. */
  fetches?: boolean;
  /** It works only on this machine, so it does not take `--server`. */
  local?: boolean;
  /** Answers with the exit status, or with nothing for 0. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands have no status to return
  run(session: Session, args: Args, options: Options): Promise<number | void>;
}>;

export const option = (flags: string, description: string): Option => new Option(flags, description);

export const encodingOption = (): Option =>
  option(
    "--encoding <name>",
    "the list's encoding, such as windows-1250 (default: its own label, UTF-8 or windows-1252)",
  );

export const forceOption = (): Option => option("--force", "take the new address without looking at it first");

/** An option that may be given several times. */
export const listOption = (flags: string, description: string): Option =>
  option(flags, description).argParser((value, earlier: string[] = []) => [...earlier, value]);

export const numberOption = (flags: string, description: string, least = 0, most = Number.MAX_SAFE_INTEGER): Option =>
  option(flags, description).argParser((text) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      most === Number.MAX_SAFE_INTEGER
        ? `Give a number of ${least} or more.`
        : `Give a number from ${least} to ${most}.`,
    );
  });

function commonOptions({ fetches, local }: Pick<Declaration<[], unknown>, "fetches" | "local">): Option[] {
  const fetching = [
    option("--allow-private", "also fetch loopback and private addresses"),
    listOption("--allow-range <range>", "also fetch one private range, such as 10.2.0.0/16 or loopback"),
    numberOption("--host-delay <seconds>", "the pause between two requests to one host (default: 1)", 0, 3600),
  ];
  const remote = [
    option("--server <url>", "act on a deployment (default: $LINKDRIFT_SERVER)"),
    option("--token <token>", "its API token (default: $LINKDRIFT_TOKEN)"),
  ];
  return [
    ...(fetches ? fetching : []),
    option("--format <format>", "how to print rows").choices(["table", "jsonl", "csv"]).default("table"),
    option("--data <dir>", "the data folder (default: $LINKDRIFT_DATA, or ~/.linkdrift)"),
    ...(local ? [] : remote),
  ];
}

export function command<Args extends unknown[] = [], Options = object>(
  cli: Cli,
  declaration: Declaration<Args, Options>,
): void {
  const { usage, summary, group, examples, options = [], local, run } = declaration;
  const declared = cli.parent.command(usage).description(summary);
  if (group) declared.helpGroup(`${group}:`);
  for (const each of [...options, ...commonOptions(declaration)]) declared.addOption(each);
  declared.addHelpText("after", `\nExamples:\n${examples.map((example) => `  linkdrift ${example}`).join("\n")}`);
  declared.action(() => {
    const given = declared.opts();
    return cli.perform(
      { ...given, local },
      async (session) => (await run(session, declared.processedArgs as Args, given as Options)) ?? undefined,
    );
  });
}

/** A word with commands under it, as `token` has `create`. */
export function commandGroup(cli: Cli, name: string, summary: string, group: Declaration<[], unknown>["group"]): Cli {
  return { ...cli, parent: cli.parent.command(name).description(summary).helpGroup(`${group}:`) };
}
