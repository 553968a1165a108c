// What other features may use of this one.
export { MOST_RESTORED, measureRestoration } from "./restored.ts";
