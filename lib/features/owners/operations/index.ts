export * from "./addresses.ts";
export * from "./owners.ts";
export * from "./worklist.ts";
