// Runs the programs that a real WordPress or MediaWiki needs, in a temporary folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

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
  function start(command: string[], ready: RegExp) {
    // The shell leads a process group of its own, and ends it when its input closes, as it does however this process ends.
    const untilInputCloses = '("$@"; echo "Failed to start" >&2) & read -r _; kill -KILL 0';
    const program = spawn("sh", ["-c", untilInputCloses, "sh", ...command], {
      env,
      stdio: ["pipe", "ignore", "pipe"],
      detached: true,
    });
    started.push(program);
    return new Promise<string>((resolve, reject) => {
      let said = "";
      program.stderr.on("data", (chunk) => {
        said = (said + chunk).slice(-4000);
        const [found] = ready.exec(said) ?? [];
        if (found) resolve(found);
        if (said.includes("Failed to start"))
          reject(new Error(`These tests need the Debian packages that .ci/run installs.\n${said}`));
      });
    });
  }

  return {
    dir,
    start,
    /** Starts PHP's own web server on a free port, and answers with its origin. */
    serve: (root: string, router: string) =>
      start(["php", ...OFFLINE_PHP, "-S", "127.0.0.1:0", "-t", root, router], /http:\/\/127\.0\.0\.1:\d+(?=\))/),
    /** Runs a PHP script, and answers with what it prints. */
    php: async (...args: string[]) => (await promisify(execFile)("php", [...OFFLINE_PHP, ...args], { env })).stdout,
    async stop() {
      await Promise.all(started.map((program) => once(program.stdin.end() && program, "close")));
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
