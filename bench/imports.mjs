// Imports a MARC export of 2 GB and a table of a million rows with the built command, and measures peak memory.
// node bench/imports.mjs [marc | rows] [--rows N] [--dry-run] [--again]
// --again imports the file a second time. It needs Linux, and 5 GB of room in the temporary folder.
import { createWriteStream, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { parseArgs } from "node:util";
import { start, usageIn } from "./lib/command.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: { type: "string", default: "1000000" }, "dry-run": { type: "boolean" }, again: { type: "boolean" } },
});

const urlOf = (number) => `https://site-${number % 5000}.example.org/reports/${number}/index.html`;
const digits = (number, width) => String(number).padStart(width, "0");

/** Long notes bring a record near the 99,999 bytes that MARC allows. */
function marcRecord(number) {
  const fields = [
    ["001", `b${number}`],
    ["245", `10\x1faReport ${number}`],
    ...Array(10).fill(["505", `0 \x1fa${"A chapter -- ".repeat(750)}`]),
    ["856", `40\x1fu${urlOf(number)}`],
  ];
  let [directory, data] = ["", ""];
  for (const [tag, value] of fields) {
    directory += tag + digits(value.length + 1, 4) + digits(data.length, 5);
    data += `${value}\x1e`;
  }
  const base = 24 + directory.length + 1;
  return `${digits(base + data.length + 1, 5)}nam a22${digits(base, 5)} a 4500${directory}\x1e${data}\x1d`;
}

const FILES = {
  marc: {
    name: "records.mrc",
    *text() {
      for (let number = 0; number < 22_000; number++) yield marcRecord(number);
    },
  },
  rows: {
    name: "links.csv",
    *text() {
      let rows = "Record ID,Title,URL,Owner\n";
      for (let number = 0; number < Number(values.rows); number++) {
        rows += `b${number},"Report ${number}, in full",${urlOf(number)},owner-${number % 40}@example.org\n`;
        if (number % 1000 > 0) continue;
        yield rows;
        rows = "";
      }
      yield rows;
    },
  },
};

/** The highest peak among the processes that read the file's parts, which come and go. */
function readersPeakMb(pid) {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    const statuses = children.map((child) => readFileSync(`/proc/${child}/status`, "utf8"));
    // Until a child has started its own program, it shows its parent's memory.
    const started = statuses.filter((status) => !/^Threads:\s+1$/m.test(status));
    return Math.max(0, ...started.map((status) => Number(/VmHWM:\s+(\d+)/.exec(status)?.[1] ?? 0) / 1024));
  } catch {
    return 0;
  }
}

async function measure(label, args) {
  const { child, ended } = start(args, { preload: ["./usage.mjs"] });
  let readerMb = 0;
  const sampling = setInterval(() => {
    readerMb = Math.max(readerMb, readersPeakMb(child.pid));
  }, 20);
  const { status, stderr, rows, seconds } = await ended.finally(() => clearInterval(sampling));
  if (status !== 0) throw new Error(stderr.slice(-1000));
  const { peakMb, cpuSeconds } = usageIn(stderr);
  const [took, cpu, command, reader] = [seconds, cpuSeconds, peakMb, readerMb].map(Math.round);
  console.log(
    `${label}: ${rows.length} rows in ${took} s (${cpu} s of the command's CPU). Command ${command} MB, reader ${reader} MB.`,
  );
}

for (const kind of positionals.length > 0 ? positionals : Object.keys(FILES)) {
  const folder = mkdtempSync(join(tmpdir(), "imports-"));
  try {
    const path = join(folder, FILES[kind].name);
    await pipeline(FILES[kind].text, createWriteStream(path));
    const args = ["import", "large", path, "--data", join(folder, "data"), ...(values["dry-run"] ? ["--dry-run"] : [])];
    const label = `${FILES[kind].name}, ${Math.round(statSync(path).size / 2 ** 20)} MB`;
    await measure(label, args);
    if (values.again) await measure(`${label}, again`, args);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
