// Reads single settings from LINKDRIFT_* variables.
import { RefusalError } from "../ports/errors.ts";
import { variableFor } from "../web/service.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** The setting `hostDelay` is the variable `LINKDRIFT_HOST_DELAY`. Empty is the same as unset. */
export const settingOf = (environment: Environment, name: string): string | undefined =>
  environment[variableFor(name)]?.trim() || undefined;

export function refuseSetting(name: string, wanted: string): never {
  throw new RefusalError("invalid", `${variableFor(name)} must be ${wanted}.`);
}

export function addressSetting(environment: Environment, name: string): string | undefined {
  const value = settingOf(environment, name);
  if (value === undefined || /^https?:$/.test(URL.parse(value)?.protocol ?? "")) return value;
  return refuseSetting(name, "an address that starts with http:// or https://");
}
