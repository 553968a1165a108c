// What other features may use of this one.
export { relevanceOf, type Topic } from "./classifier/model.ts";
export { termsOf } from "./classifier/terms.ts";
export { keepTerms, nextRound, sample } from "./samples.ts";
export { loadTopic, requireTopic } from "./store.ts";
