import type { Feature } from "../features/feature.ts";

/** The papers' reference detectors, and the command that compares them with the default judge. */
export const research: Feature = {
  needs: [],
  parts: {
    adviser: () => import("./adviser.ts"),
    operations: () => import("./operations/index.ts"),
    commands: () => import("./commands/index.ts"),
  },
};

declare module "../app/registry.ts" {
  interface OfferedByFeatures {
    research: typeof import("./operations/index.ts");
  }
}
