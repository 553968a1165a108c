// What a command works with while it runs: its store or its server, and its output.

import { setMaxListeners } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Call, InputOf, OperationName, OutputOf } from "../app/registry.ts";
import { masked } from "../page/credentials.ts";
import { messageOf, RefusalError } from "../ports/errors.ts";
import type { Log } from "../ports/ports.ts";
import { everyItem } from "../ports/records.ts";
import type { Paged } from "../ports/table.ts";
import { type Environment, settingOf } from "../settings/environment.ts";
import type { MigrationProgress } from "../store/migration/migrate.ts";
import { EXIT } from "./command.ts";
import type { HomeOptions, LocalHome, Storage } from "./open.ts";
import { ProgressBar } from "./output/progress.ts";
import { type Columns, type Format, type RowWriter, rowWriter } from "./output/rows.ts";
import { printable, type Terminal } from "./terminal.ts";

export type CommonOptions = HomeOptions &
  Readonly<{ format?: Format; server?: string; token?: string; local?: boolean }>;

type ItemOf<Name extends OperationName> = OutputOf<Name> extends Paged<infer Item> ? Item : never;

export class Session {
  readonly terminal: Terminal;
  readonly options: CommonOptions;
  readonly progress: ProgressBar;
  /** The deployment that operations go to, if they are not performed here. */
  readonly server: string | undefined;
  #home?: Promise<LocalHome>;
  #storage?: Storage;
  #isRehearsal = false;
  readonly #closing: (() => Promise<unknown>)[] = [];
  readonly #writers: Pick<RowWriter<never>, "end">[] = [];

  constructor(terminal: Terminal, options: CommonOptions) {
    this.terminal = terminal;
    this.options = options;
    this.progress = new ProgressBar(terminal.stderr);
    // Naming a data folder means this machine, whatever the environment says.
    this.server =
      options.server ?? (options.local || options.data ? undefined : settingOf(terminal.environment, "server"));
  }

  /** A message for the person, apart from the rows. */
  readonly say = (message: string): void => this.progress.above(`${printable(masked(message))}\n`);

  readonly log: Log = { info() {}, warn: (message) => this.say(message), error: (message) => this.say(message) };

  readonly showMigration = ({ label, collection, count }: MigrationProgress): void =>
    this.progress.show(`${label} in "${collection}"`, count);

  /** Opens the embedded home. It is closed when the command ends. */
  home(
    wanted: Storage = "kept",
    overrides: Readonly<{ environment?: Environment; log?: Log }> = {},
  ): Promise<LocalHome> {
    const storage = this.#isRehearsal ? "none" : wanted;
    if (this.#home && (this.#storage === storage || this.#storage === "kept")) return this.#home;
    const { environment = this.terminal.environment, log = this.log } = overrides;
    const earlier = this.#home;
    this.#storage = storage;
    this.#home = (async () => {
      if (earlier) await this.#closing.pop()?.();
      let isUpgrading = false;
      const { openHome } = await import("./open.ts");
      const home = await openHome(environment, this.options, log, storage, (progress) => {
        if (!isUpgrading) this.say("Upgrading the store. If this is stopped, the next command goes on with it.");
        isUpgrading = true;
        this.showMigration(progress);
      });
      if (isUpgrading) this.say("The store is up to date.");
      this.#closing.push(home.close);
      return home;
    })();
    return this.#home;
  }

  /** Does `action` on this machine, in an empty store that is then thrown away. It is in memory unless `onDisk`. */
  async rehearse<T>(action: (session: Session) => Promise<T>, { onDisk = false } = {}): Promise<T> {
    const data = onDisk ? await mkdtemp(join(tmpdir(), "linkdrift-dry-run-")) : undefined;
    const rehearsal = new Session(this.terminal, { ...this.options, data, server: undefined, local: true });
    rehearsal.#isRehearsal = !onDisk;
    try {
      return await action(rehearsal);
    } finally {
      await rehearsal.close();
      if (data) await rm(data, { recursive: true, force: true });
    }
  }

  /** Performs an operation, on the server if there is one. */
  readonly call: Call = async (name, input): Promise<never> => {
    if (this.server !== undefined) {
      const { callServer } = await import("../api/client.ts");
      return callServer(this.server, this.token())(name, input) as never;
    }
    const [{ callAs, operations }, { OPERATOR }] = await Promise.all([
      import("../app/registry.ts"),
      import("../app/access.ts"),
    ]);
    const reads = operations[name].method === "GET" || ("dryRun" in input && input.dryRun === true);
    return callAs({ home: await this.home(reads ? "read" : "kept"), actor: OPERATOR })(name, input) as never;
  };

  token(): string {
    const token = this.options.token ?? settingOf(this.terminal.environment, "token");
    if (!/^https?:$/.test(URL.parse(this.server ?? "")?.protocol ?? "")) {
      throw new RefusalError("invalid", "The server's address must start with https:// or http://.");
    }
    if (token === undefined)
      throw new RefusalError("unauthorized", "A server needs a token: set LINKDRIFT_TOKEN, or give --token.");
    if (!/^[!-~]+$/.test(token))
      throw new RefusalError("unauthorized", "The token has a space or a stray character in it. Copy it again.");
    return token;
  }

  /** Every item of an operation that pages. */
  all<Name extends OperationName>(name: Name, input: InputOf<Name>): AsyncGenerator<ItemOf<Name>> {
    return everyItem(
      (cursor) => this.call(name, { limit: 500, ...input, cursor } as never) as Promise<Paged<ItemOf<Name>>>,
    );
  }

  /** Rows go to standard output in the chosen format. A table is drawn when the writer ends, as it does with the command. */
  async rows<Row extends object>(columns: Columns<Row>): Promise<RowWriter<Row>> {
    const writer = await rowWriter(this.options.format ?? "table", columns, this.terminal, this.progress);
    this.#writers.push(writer);
    return { ...writer, write: (row) => writer.write(masked(row)) };
  }

  /** Prints rows, or says `none` if there are none. Answers with how many there were. */
  async print<Row extends object>(
    columns: Columns<Row>,
    rows: Iterable<Row> | AsyncIterable<Row>,
    none?: string,
  ): Promise<number> {
    const writer = await this.rows(columns);
    let count = 0;
    for await (const row of rows) {
      writer.write(row);
      count++;
    }
    writer.end();
    if (count === 0 && none) this.say(none);
    return count;
  }

  /** Aborts on Ctrl-C, which then no longer ends the process by itself. */
  interruption(): AbortSignal {
    const controller = new AbortController();
    // Every visit under way listens to it.
    setMaxListeners(0, controller.signal);
    this.terminal.onInterrupt(() => controller.abort());
    return controller.signal;
  }

  async close(): Promise<void> {
    this.progress.clear();
    for (const writer of this.#writers) writer.end();
    for (const close of this.#closing.splice(0)) await close();
  }
}

export async function inSession(
  terminal: Terminal,
  options: CommonOptions,
  action: (session: Session) => Promise<number | undefined>,
): Promise<number> {
  const session = new Session(terminal, options);
  try {
    return (await action(session).finally(() => session.close())) ?? EXIT.done;
  } catch (error) {
    session.say(`linkdrift: ${messageOf(error)}`);
    if (error instanceof Error && settingOf(terminal.environment, "debug"))
      terminal.stderr.write(`${masked(error.stack)}\n`);
    return EXIT.failed;
  }
}
