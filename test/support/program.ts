// A server from another project, started for the length of a test file.
import { spawn } from "node:child_process";
import { once } from "node:events";

const LOOPBACK_ADDRESS = /http:\/\/127\.0\.0\.1:\d+(?=\D)/;

/**
 * `missing` says how to get the program. The answer's `printed` is the first match of `ready` in its output, which by
 * default is the loopback address at which it listens.
 */
export async function startProgram(command: string[], env: object, missing: string, ready = LOOPBACK_ADDRESS) {
  // The shell leads a process group of its own, and ends it when its input closes, as it does however this process ends.
  const untilInputCloses = '("$@" >&2; echo "Failed to start" >&2) & read -r _; kill -KILL 0';
  const shell = spawn("sh", ["-c", untilInputCloses, "sh", ...command], {
    env: { PATH: process.env.PATH, ...env },
    stdio: ["pipe", "ignore", "pipe"],
    detached: true,
  });
  const printed = await new Promise<string>((resolve, reject) => {
    let said = "";
    shell.stderr.on("data", (chunk) => {
      said = said.slice(-4000) + chunk;
      const [found] = ready.exec(said) ?? [];
      if (found) resolve(found);
      if (said.includes("Failed to start")) reject(new Error(`${missing}\n${said}`));
    });
  });
  return {
    printed,
    async stop() {
      shell.stdin.end();
      await once(shell, "close");
    },
  };
}
