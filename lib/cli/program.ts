import { Command, CommanderError, Help } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { loadParts } from "../features/list.ts";
import { type Cli, EXIT, HELP_GROUPS } from "./command.ts";
import { declareAdd } from "./commands/add.ts";
import { declareBackup } from "./commands/backup.ts";
import { declareCheck } from "./commands/check.ts";
import { declareCollections } from "./commands/collections.ts";
import { declareDiff } from "./commands/diff.ts";
import { declareDoctor } from "./commands/doctor.ts";
import { declareExports } from "./commands/exports.ts";
import { declareFeedback } from "./commands/feedback.ts";
import { declareImports } from "./commands/imports.ts";
import { declareIncidents } from "./commands/incidents.ts";
import { declareInstallation } from "./commands/installation.ts";
import { declareLinks } from "./commands/links.ts";
import { declareMembers } from "./commands/members.ts";
import { declareRepairs } from "./commands/repairs.ts";
import { declareRun } from "./commands/run.ts";
import { declareServe } from "./commands/serve.ts";
import { declareSubscriptions } from "./commands/subscriptions.ts";
import { declareTokens } from "./commands/tokens.ts";
import type { Terminal } from "./terminal.ts";

const DECLARATIONS: readonly ((cli: Cli) => void)[] = [
  declareCheck,
  declareAdd,
  declareRun,
  declareServe,
  declareLinks,
  declareCollections,
  declareImports,
  declareExports,
  declareSubscriptions,
  declareIncidents,
  declareRepairs,
  declareDiff,
  declareFeedback,
  ...(await loadParts("commands")).map(({ declareCommands }) => declareCommands),
  declareMembers,
  declareTokens,
  declareDoctor,
  declareInstallation,
  declareBackup,
];

const EXAMPLES = `
Examples:
  linkdrift check https://example.org/guide    look at a page once
  linkdrift add guides links.csv               put a file's links in a collection
  linkdrift scan guides https://example.org/   watch the links that a site cites
  linkdrift run                                visit what is due, and send alerts
  linkdrift status guides                      see where each link stands
  linkdrift changes guides                     read what changed this week
  linkdrift serve                              keep visiting, and open the console

"linkdrift <command> --help" has each command's options and examples.`;

export function buildProgram(terminal: Terminal, perform: Cli["perform"]): Command {
  const parent = new Command("linkdrift")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .helpCommand(false)
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    })
    .configureHelp({
      subcommandTerm: (sub) => sub.name(),
      groupItems(all, visible, groupOf) {
        const rankOf = (item: (typeof all)[number]): number =>
          HELP_GROUPS.findIndex((it) => `${it}:` === groupOf(item));
        return new Help().groupItems(
          all.toSorted((a, b) => rankOf(a) - rankOf(b)),
          visible,
          groupOf,
        );
      },
    })
    .addHelpText("after", EXAMPLES);
  for (const declare of DECLARATIONS) declare({ parent, perform });
  return parent;
}

/** Answers with the exit status. */
export async function runProgram(args: readonly string[], terminal: Terminal): Promise<number> {
  let status: number = EXIT.done;
  const program = buildProgram(terminal, async (options, action) => {
    const { inSession } = await import("./session.ts");
    status = await inSession(terminal, options, action);
  });
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT.done : EXIT.failed;
  }
  return status;
}
