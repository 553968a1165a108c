// A server from another project, started on loopback for the length of a test file.
import { spawn } from "node:child_process";
import { once } from "node:events";

/** `missing` says how to get the program. The answer has the first loopback address that it prints. */
export async function startProgram(command: string[], env: object, missing: string) {
  // The shell leads a process group of its own, and ends it when its input closes, as it does however this process ends.
  const untilInputCloses = '"$@" >&2 || echo "Failed to start" >&2 & read -r _; kill 0';
  const server = spawn("sh", ["-c", untilInputCloses, "sh", ...command], {
    env: { PATH: process.env.PATH, ...env },
    stdio: ["pipe", "ignore", "pipe"],
    detached: true,
  });
  const url = await new Promise<string>((resolve, reject) => {
    let said = "";
    server.stderr.on("data", (chunk) => {
      said = (said + chunk).slice(-4000);
      const [address] = /http:\/\/127\.0\.0\.1:\d+(?=\s)/.exec(said) ?? [];
      if (address) resolve(address);
      if (said.includes("Failed to start")) reject(new Error(`${missing}\n${said}`));
    });
  });
  return {
    url,
    async stop() {
      server.stdin.end();
      await once(server, "exit");
    },
  };
}
