import type { InputOf } from "../../app/registry.ts";
import { type Cli, command, option } from "../../cli/command.ts";
import { DEFAULT_DETECTOR, DETECTOR_NAMES } from "../reference/names.ts";
import { declareEvaluate } from "./evaluate.ts";

export function declareCommands(cli: Cli): void {
  command<[string], { use?: InputOf<"setDetector">["detector"] }>(cli, {
    usage: "detector <collection>",
    summary: "show or choose the detector that judges a collection's changes",
    group: "Research",
    examples: ["detector guides", "detector guides --use svm-ramp", "detector guides --use default"],
    options: [option("--use <detector>", "the one to use from now on").choices([DEFAULT_DETECTOR, ...DETECTOR_NAMES])],
    async run(session, [id], { use }) {
      const row = await (use
        ? session.call("setDetector", { id, detector: use })
        : session.call("getDetector", { id }));
      await session.print(["detector", "labels", "threshold"], [row]);
    },
  });
  declareEvaluate(cli);
}
