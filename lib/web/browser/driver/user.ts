// Strangers' scripts are never run as root.
import { chownSync } from "node:fs";
import { tmpdir } from "node:os";

/** The user and the group `nobody`, which own no files. The group's name differs from system to system. */
const NOBODY = 65534;

export const isRoot = (): boolean => process.getuid?.() === 0;

/** For the driver's process, whose temporary folder is its own and becomes its home. It cannot be undone. */
export function becomeNobody(): void {
  const home = tmpdir();
  try {
    chownSync(home, NOBODY, NOBODY);
    process.setgroups?.([]);
    process.setgid?.(NOBODY);
    process.setuid?.(NOBODY);
  } catch (cause) {
    throw new Error("It must not run as root, and could not be run as the user nobody", { cause });
  }
  process.chdir(home);
  process.env.HOME = home;
  for (const name of Object.keys(process.env)) if (/^(XDG|DBUS)_/.test(name)) delete process.env[name];
}
