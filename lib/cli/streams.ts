import { fstatSync, writeFileSync } from "node:fs";
import type { Output } from "./terminal.ts";

/** One of the process's own streams. A write that fails stops no work, and `onFailure` is told of the first. */
export function guarded(stream: NodeJS.WriteStream & { fd: number }, onFailure: (error: Error) => void): Output {
  let failed = false;
  function fail(error: NodeJS.ErrnoException): void {
    // A reader that has seen enough, such as `head`, is no reason to complain.
    if (failed || error.code === "EPIPE") return;
    failed = true;
    onFailure(error);
  }
  if (!fstatSync(stream.fd).isFile()) return stream.on("error", fail);
  return {
    // Node's stream would not notice a write of which only part fitted on the disk, so a file is written to directly.
    write(text) {
      try {
        writeFileSync(stream.fd, text);
      } catch (error) {
        fail(error as Error);
      }
    },
  };
}
