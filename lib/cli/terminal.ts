import { CONTROLS } from "../page/text.ts";
import type { Environment } from "../settings/environment.ts";

export type Output = Readonly<{ write(text: string): unknown; isTTY?: boolean; columns?: number }>;

/** What a command has of its process. Tests give their own. */
export type Terminal = Readonly<{
  environment: Environment;
  stdin(): AsyncIterable<Uint8Array>;
  stdout: Output;
  stderr: Output;
  onInterrupt(stop: () => void): void;
}>;

export const printable = (text: string): string => text.replace(CONTROLS, " ");
