import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { messageOf } from "../../ports/errors.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export const firstLineOf = (error: unknown): string => messageOf(error).split("\n")[0] ?? "";

/** An endpoint's address is left out, because it may hold its key. */
export const whyNotStarted = (error: unknown): string =>
  firstLineOf(error).replace(/\b(wss?|https?):\/\/\S+/g, "the endpoint");

export function chromiumOnPath(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram);
}
