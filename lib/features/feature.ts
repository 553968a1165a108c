// What a feature can add to the core. docs/programmers/architecture.md shows how to write one.
import type { DemoPart } from "../app/demo/part.ts";
import type { Cli } from "../cli/command.ts";
import type { Screens } from "../console/slots.ts";
import type { Adviser } from "../pipeline/advice.ts";
import type { AfterFetch } from "../pipeline/fetch.ts";
import type { Upkeep } from "../pipeline/sweep.ts";

/** What each part's module exports. */
export type Parts = Readonly<{
  adviser: { adviser: Adviser };
  afterFetch: { afterFetch: AfterFetch };
  upkeep: { upkeep: Upkeep };
  /** The registry finds the operations, jobs and listeners among its exports. */
  operations: object;
  /** It is called once for each demonstration, so it may keep state. */
  demo: { demo(): DemoPart };
  commands: { declareCommands(cli: Cli): void };
  screens: { screens: Screens };
  /** The text of a CSS file, imported as `NAME.css.text.js`. */
  styles: { default: string };
}>;

export type Feature = Readonly<{
  /** The features that it imports, or whose operations it calls. The import check holds it to these. */
  needs: readonly string[];
  /** Each is loaded only where it is used, so that the help needs no screens and a Lambda function no commands. */
  parts: { readonly [Name in keyof Parts]?: () => Promise<Parts[Name]> };
}>;
