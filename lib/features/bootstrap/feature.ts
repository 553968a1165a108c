import type { Feature } from "../feature.ts";

/** Suggests links from an article, a search or social media. */
export const bootstrap: Feature = {
  needs: ["suggestions"],
  parts: {
    operations: () => import("./operations/index.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    bootstrap: typeof import("./operations/index.ts");
  }
}
