// Makes the term statistics that a topic is learnt against when no other collection is given.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { DATA_OPTION } from "../bench/lib/data.mjs";
import { backgroundPages } from "../bench/lib/topic-pages.mjs";
import { backgroundOf } from "./lib/background-training.mjs";

const { values } = parseArgs({ options: DATA_OPTION });
const pages = await backgroundPages(values.data);
const background = backgroundOf(pages);
writeFileSync("lib/features/topics/classifier/background.weights.json", `${JSON.stringify(background)}\n`);
for (const [language, terms] of Object.entries(background)) {
  const count = pages.filter((page) => page.language === language).length;
  console.log(`${language}: ${Object.keys(terms).length} terms from ${count} pages`);
}
