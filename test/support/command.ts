// The built command, in a process of its own.
import { execFile } from "node:child_process";
import { testCli } from "./cli.ts";

/** A command answers with its exit status and its rows. One that was begun with `start` can be killed meanwhile. */
export function builtCommand() {
  const { environment, file } = testCli();
  function start(args: string[], stdin = "") {
    let child: ReturnType<typeof execFile>;
    const ended = new Promise((resolve) => {
      const command = ["dist/command/main.js", ...args, "--format", "jsonl"];
      child = execFile(process.execPath, command, { env: environment }, (error, stdout, stderr) => {
        const rows = stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
        resolve({ status: error?.signal ?? error?.code ?? 0, rows, stdout, stderr });
      });
      child.stdin.end(stdin);
    });
    return { ended, kill: () => child.kill("SIGKILL") };
  }
  return { start, file, run: (...args: string[]) => start(args).ended };
}
