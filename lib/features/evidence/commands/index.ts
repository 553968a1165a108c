import { type Cli, command, option } from "../../../cli/command.ts";
import { addExportFormat } from "../../../cli/commands/exports.ts";
import type { EvidenceOptions } from "./evidence.ts";

export function declareCommands(cli: Cli): void {
  addExportFormat<EvidenceOptions>(cli, {
    extensions: [".wacz", ".html"],
    examples: [
      "export guides evidence.wacz",
      "export guides page.wacz --url https://example.org/guide",
      "export guides change.html --after VISIT_ID",
    ],
    options: [
      option("--url <url>", "evidence of one link; in a .html file, of its latest change"),
      option("--incident <id>", "evidence of one incident").conflicts(["url", "after", "before"]),
      option("--after <visit>", "evidence of the change that this visit saw"),
      option("--before <visit>", "the visit to compare it with (default: the one that saw the version before)"),
    ],
    start: async (...given) => (await import("./evidence.ts")).startEvidence(...given),
  });
  command<[string, string], { visit?: string; out?: string }>(cli, {
    usage: "original <collection> <url>",
    summary: "show the hash of a page's stored copy, and save its bytes as they were fetched",
    group: "Archives and exports",
    examples: ["original guides https://example.org/guide --out guide.html"],
    options: [
      option("--visit <id>", "a visit's id, from history (default: the latest)"),
      option("--out <file>", "save the bytes in this file"),
    ],
    run: async (session, [id, url], options) => (await import("./evidence.ts")).original(session, id, url, options),
  });
  command<[string, string | undefined]>(cli, {
    usage: "pictures <collection> [on-or-off]",
    summary: "keep a picture of each version of a collection's pages, or show whether it does",
    group: "Watching links",
    examples: ["pictures guides on"],
    run: async (session, [id, choice]) => (await import("./evidence.ts")).pictures(session, id, choice),
  });
}
