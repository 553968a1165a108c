import { expect, onTestFinished, test, vi } from "vitest";
import { log } from "../../functions/support/handler.ts";

test("a function's log masks credentials, in a message and in an error", () => {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const url = "https://staff:hunter2@h.example/?token=hunter2";
  log.error(`${url} failed`, { error: new Error(`No answer from ${url}`) });
  const line = write.mock.calls.join();
  expect(line).toContain("No answer from https://REDACTED@h.example/?token=REDACTED");
  expect(line).not.toContain("hunter2");
});
