import { type Cli, command, EXIT, option } from "../command.ts";

const COLUMNS = ["check", "outcome", "seconds", "detail", "remedy"] as const;

export function declareDoctor(cli: Cli): void {
  command<[], { stack?: string }>(cli, {
    usage: "doctor",
    summary: "check the installation from end to end, and say how to mend what is wrong",
    group: "Running an installation",
    examples: ["doctor", "doctor --stack Linkdrift"],
    options: [
      option(
        "--stack <name>",
        "check this stack and send a canary through it, with your own AWS credentials",
      ).conflicts(["server", "data"]),
    ],
    async run(session, _, { stack }) {
      const findings = await (await import("../doctor.ts")).examine(session, stack);
      await session.print(COLUMNS, findings);
      const namesOf = (wanted: string): string =>
        findings.flatMap(({ check, outcome }) => (outcome === wanted ? check : [])).join(", ");
      const [failed, unchecked] = [namesOf("fail"), namesOf("unchecked")];
      session.say(failed ? `Failed: ${failed}.` : "No check failed.");
      if (unchecked) session.say(`Not checked: ${unchecked}.`);
      if (failed) return EXIT.found;
      return unchecked ? EXIT.failed : EXIT.done;
    },
  });
}
