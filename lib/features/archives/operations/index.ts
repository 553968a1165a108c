export * from "./backfill.ts";
export * from "./copies.ts";
export * from "./saving.ts";
