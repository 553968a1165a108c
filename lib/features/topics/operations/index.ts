export * from "../../../app/schedule.ts";
export * from "../../discovery/operations/discovery.ts";
export * from "../../dynamics/operations/dynamics.ts";
export * from "../../suggestions/operations/suggestions.ts";
export * from "./scoring.ts";
export * from "./topic.ts";
