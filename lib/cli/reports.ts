// Commands' declarations import this, so it loads nothing until it is called.

/** Checks that a report can be written, so that a wrong path is found before the minutes of work and not after them. */
export async function refuseUnwritable(path: string): Promise<void> {
  const [{ access, constants }, { dirname }] = await Promise.all([import("node:fs/promises"), import("node:path")]);
  if (!/\.html?$/i.test(path)) throw new Error(`The report's name must end in .html, which ${path} does not.`);
  await access(dirname(path), constants.W_OK).catch((cause) => {
    throw new Error(`The report cannot be written in ${dirname(path)}. Make that folder, or name another.`, { cause });
  });
}
