// The jobs file of urlwatch and webchanges. Jobs are only read: no command is run, and no alias is expanded.
import { isMap, isScalar, isSeq, parseAllDocuments, type YAMLMap } from "yaml";
import { type Address, readAddress } from "./address.ts";
import { type Gatherer, limitBrackets, tooManyBytes } from "./gatherer.ts";

const MOST_YAML_BYTES = 2 * 1024 * 1024;
const MOST_BRACKETS = 100_000;

const textOf = (node: unknown): string | undefined => (isScalar(node) && node.value ? String(node.value) : undefined);

export function readUrlwatch(text: string, found: Gatherer): void {
  if (text.length > MOST_YAML_BYTES) throw tooManyBytes(MOST_YAML_BYTES);
  limitBrackets(text, MOST_BRACKETS);
  let count = 0;
  // Checking that keys are unique takes quadratic time.
  for (const { contents, errors } of parseAllDocuments(text, {
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "silent",
  })) {
    const jobs = (isSeq(contents) ? contents.items : [contents]).filter((job) => isMap(job));
    for (const job of jobs) {
      const tags = job.get("tags", true);
      found.add(`job ${++count}`, addressOf(job), {
        title: textOf(job.get("name", true)),
        tags: (isSeq(tags) ? tags.items : [tags]).flatMap((tag) => textOf(tag) ?? []),
      });
    }
    if (jobs.length === 0 && errors[0]) {
      found.add(`job ${++count}`, { cited: "", problem: `This is not valid YAML: ${errors[0].message.slice(0, 200)}` });
    }
  }
}

function addressOf(job: YAMLMap): Address {
  const field = (name: string): string | undefined => textOf(job.get(name, true));
  const cited = field("url") ?? field("navigate") ?? "";
  const method = field("method")?.toUpperCase().slice(0, 20) ?? (job.has("data") ? "POST" : "GET");
  if (job.has("command")) return { cited: "", problem: "This is a shell job, which linkdrift never runs." };
  const address = readAddress(cited);
  return method === "GET"
    ? address
    : { cited: address.cited, problem: `This job sends ${method}, and linkdrift only sends GET.` };
}
