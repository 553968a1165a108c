// Writes the weights with which passages are dated when a page has no history. Run `npm run build` before and after.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { CLONES_OPTIONS, readVisits } from "./passages/examples.mjs";
import { examplesOf, trainModel } from "./passages/training.mjs";

const WEIGHTS = "lib/features/passages/dating.weights.json";

const examples = examplesOf(await readVisits(parseArgs({ options: CLONES_OPTIONS }).values));
const rounded = (_, value) => (typeof value === "number" ? Number(value.toPrecision(5)) : value);
writeFileSync(WEIGHTS, `${JSON.stringify(trainModel(examples), rounded)}\n`);
console.log(`Wrote ${WEIGHTS} from ${examples.length} passages.`);
