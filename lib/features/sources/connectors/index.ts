// The one list of connectors. The first that recognizes a candidate reads it, so the particular come before the general.
import type { Connector } from "./connector.ts";

type Listed = Readonly<{
  /** What the console calls this kind of source. */
  label: string;
  /** Loaded only when it is used, so that the help and the screens can name the kinds cheaply. */
  load(): Promise<Readonly<{ connector: Connector }>>;
}>;

/** The names are stored, and `scan --kind` takes them, so they cannot change. */
export const CONNECTORS: Readonly<Record<string, Listed>> = {};
