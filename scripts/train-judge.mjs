// Retrains all that the change judge ships with: the rarity of terms, the filter's priors and the fitted weights.
// Run it after `npm run build`, and build again afterwards. docs/researchers/judging.md describes the data.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { allExamples } from "../bench/lib/judge/examples.mjs";
import { fitJudge } from "../bench/lib/judge/fit.mjs";
import { HISTORY_OPTIONS, listHistories } from "../bench/lib/judge/histories.mjs";
import { rarityTable } from "../bench/lib/judge/rarity.mjs";

const { values: options } = parseArgs({ options: HISTORY_OPTIONS });

function save(name, json) {
  for (const root of ["lib", "dist/lib"]) writeFileSync(`${root}/judge/content/${name}.weights.json`, `${json}\n`);
}

// The examples are read with the new table, which the judge loads when it first needs it.
const { default: table } = await import("../dist/lib/judge/content/rarity.weights.json", { with: { type: "json" } });
table.splice(0, Infinity, ...(await rarityTable(options.data)));
save("rarity", JSON.stringify(table));

const histories = listHistories(options);
const examples = await allExamples(histories);
save("chance", JSON.stringify(fitJudge(examples), null, 2));
console.log(`Fitted to ${examples.length} changes, from ${new Set(histories.map(({ site }) => site)).size} sites.`);
