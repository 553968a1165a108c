import type { Feature } from "../feature.ts";

/** Lists what has changed on a collection's pages, the most notable first. */
export const changes: Feature = {
  needs: [],
  parts: {
    adviser: () => import("./adviser.ts"),
    upkeep: () => import("./upkeep.ts"),
    operations: () => import("./operations/index.ts"),
    demo: () => import("./operations/demo.ts"),
    commands: () => import("./commands/index.ts"),
    screens: () => import("./screens/index.ts"),
    styles: () => import("./screens/changes.css.text.js"),
  },
};

declare module "../../app/registry.ts" {
  interface OfferedByFeatures {
    changes: typeof import("./operations/index.ts");
  }
}
