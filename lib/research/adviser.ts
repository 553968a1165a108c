// Has a collection's reference detector, if it has chosen one, give its opinion of each changed page.
import type { Adviser } from "../pipeline/advice.ts";
import { referenceModels } from "./record.ts";

export const adviser: Adviser = {
  async advise({ table }, { collection }, page, visit) {
    if (collection.detector === undefined) return undefined;
    // Few collections choose a reference detector, so the others are spared loading them.
    const opinion = await (await import("./opinion.ts")).opinionOn(table, collection, visit, page);
    return opinion && { opinion };
  },
  async readingAt(table, visit) {
    const model = await referenceModels.get(table, visit);
    return model?.versions.findLast(({ fingerprint }) => fingerprint === visit.fingerprint)?.reading;
  },
};
