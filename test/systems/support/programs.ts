// Runs the programs that a real WordPress or MediaWiki needs, in a temporary folder.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { startProgram } from "../../support/program.ts";

/** Without these functions PHP cannot open a connection to another server, or send mail. */
const OFFLINE_PHP = [
  "allow_url_fopen=0",
  "disable_functions=fsockopen,pfsockopen,stream_socket_client,curl_exec,curl_multi_exec,mail,dns_get_record",
].flatMap((setting) => ["-d", setting]);

/** A folder, and the programs that work in it. `stop` ends them and deletes it. */
export function workplace(name: string, variables: (dir: string) => Record<string, string> = () => ({})) {
  const dir = mkdtempSync(join(tmpdir(), `linkdrift-${name}-`));
  const env = { PATH: `${process.env.PATH}:/usr/sbin`, ...variables(dir) };
  const started = [];

  /** Answers with what matches `ready` in the program's messages. */
  async function start(command: string[], ready?: RegExp) {
    const program = await startProgram(
      command,
      env,
      "These tests need the Debian packages that .ci/run installs.",
      ready,
    );
    started.push(program);
    return program.printed;
  }

  return {
    dir,
    start,
    /** Starts PHP's own web server on a free port, and answers with its origin. */
    serve: (root: string, router: string) => start(["php", ...OFFLINE_PHP, "-S", "127.0.0.1:0", "-t", root, router]),
    /** Runs a PHP script, and answers with what it prints. */
    php: async (...args: string[]) => (await promisify(execFile)("php", [...OFFLINE_PHP, ...args], { env })).stdout,
    async stop() {
      await Promise.all(started.map(({ stop }) => stop()));
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
