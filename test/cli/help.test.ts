import { expect, test } from "vitest";
import { HELP_GROUPS } from "../../lib/cli/command.ts";
import { testCli } from "../support/cli.ts";

test("the help has every command under a job, and the everyday ones first", async () => {
  const { stdout } = await testCli().text("--help");
  expect(stdout.match(/^[A-Z][\w ]+(?=:$)/gm)).toEqual(["Options", ...HELP_GROUPS, "Examples"]);
  const [, everyDay] = stdout.match(/Every day:\n(.*?)\n\n/s);
  expect(everyDay.match(/(?<=^ {2})\w+/gm)).toEqual(expect.arrayContaining(["scan", "incidents", "changes", "fix"]));
});
