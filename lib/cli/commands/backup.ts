import type { Ports } from "../../ports/ports.ts";
import { counted } from "../../stats/figures.ts";
import { type Cli, command, option } from "../command.ts";
import type { Storage } from "../open.ts";
import type { Session } from "../session.ts";

type Where = Readonly<{ stack?: string }>;

const stackOption = (): ReturnType<typeof option> =>
  option("--stack <name>", "this CloudFormation stack, with your own AWS credentials, in place of the data folder");

async function storeOf(session: Session, { stack }: Where, storage: Storage): Promise<Ports> {
  return stack === undefined
    ? session.home(storage)
    : (await import("../../adapters/aws/stack.ts")).openStack(stack, session.log);
}

export function declareBackup(cli: Cli): void {
  command<[string], Where>(cli, {
    usage: "backup <file>",
    summary: "write everything (collections, history, labels, members) to one file",
    group: "Running an installation",
    examples: ["backup linkdrift.backup", "backup linkdrift.backup --stack Linkdrift"],
    options: [stackOption()],
    local: true,
    async run(session, [path], where) {
      const [{ backUp }, { saveWhole }] = await Promise.all([
        import("../../app/backup/backup.ts"),
        import("../files.ts"),
      ]);
      const store = await storeOf(session, where, "read");
      // A mistyped folder must not put an empty backup in the place of a good one.
      if ((await store.table.scan()).items.length === 0)
        throw new Error("That store is empty, so there is nothing to back up.");
      let written = { rows: 0, blobs: 0 };
      const bytes = backUp(store, (counts) => {
        written = counts;
        session.progress.show("rows and files copied", counts.rows + counts.blobs);
      });
      await saveWhole(path, bytes, { mode: 0o600, signal: session.interruption() });
      session.say(`Wrote ${counted(written.rows, "row")} and ${counted(written.blobs, "file")} to ${path}.`);
    },
  });
  command<[string], Where>(cli, {
    usage: "restore <file>",
    summary: "fill an empty store from a backup",
    group: "Running an installation",
    examples: ["restore linkdrift.backup --data /srv/linkdrift", "restore linkdrift.backup --stack Linkdrift"],
    options: [stackOption()],
    local: true,
    async run(session, [path], where) {
      const [{ restore }, { fileSource }, { createReadStream }] = await Promise.all([
        import("../../app/backup/restore.ts"),
        import("../../formats/source.ts"),
        import("node:fs"),
      ]);
      const { name } = await fileSource(path);
      const store = await storeOf(session, where, "restored");
      const show = (done: number, total: number): void => session.progress.show("rows and files restored", done, total);
      const { rows, blobs, madeAt } = await restore(
        store,
        name,
        () => createReadStream(path),
        show,
        session.showMigration,
      );
      session.say(`Restored ${counted(rows, "row")} and ${counted(blobs, "file")}, as they were at ${madeAt}.`);
    },
  });
}
