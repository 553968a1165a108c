// Writes the weights with which passages are dated when a page has no history. Run `npm run build` before and after.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { DATA_OPTION } from "../bench/lib/data.mjs";
import { readVersions, visitsOf } from "./passages/examples.mjs";
import { trainModel } from "./passages/training.mjs";

const WEIGHTS = "lib/features/passages/periods.weights.json";

const { values: options } = parseArgs({ options: { ...DATA_OPTION, cache: { type: "string" } } });
const visits = [];
for await (const history of readVersions(options.data, options.cache)) visits.push(...(await visitsOf(history)));
const rounded = (_, value) => (typeof value === "number" ? Number(value.toPrecision(5)) : value);
writeFileSync(WEIGHTS, `${JSON.stringify(trainModel(visits), rounded)}\n`);
console.log(`Wrote ${WEIGHTS} from ${visits.length} visits.`);
