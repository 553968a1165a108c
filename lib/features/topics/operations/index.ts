export * from "./scoring.ts";
export * from "./topic.ts";
