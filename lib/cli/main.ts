#!/usr/bin/env node
import { EXIT } from "./command.ts";
import { runProgram } from "./program.ts";
import { guarded } from "./streams.ts";

const stderr = guarded(process.stderr, () => {});
const stdout = guarded(process.stdout, ({ message }) => {
  stderr.write(`linkdrift: The output could not be written whole (${message}). The work itself goes on.\n`);
  process.exitCode = EXIT.failed;
});

const status = await runProgram(process.argv.slice(2), {
  environment: process.env,
  stdin: () => process.stdin,
  stdout,
  stderr,
  onInterrupt(stop) {
    // A second signal finds no handler, and ends the process at once.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, stop);
  },
});
process.exitCode ??= status;
