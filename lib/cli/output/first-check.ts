// What the first check has found, in the words of `run`, `status` and `incidents`.
import { counted } from "../../stats/figures.ts";
import type { Figures } from "../../store/catalogue/read.ts";

export const unconfirmedInWords = (count: number): string =>
  `The first check found ${counted(count, "problem")}, awaiting confirmation. See "linkdrift incidents --state unconfirmed".`;

export const findingsInWords = ({ unconfirmed, moves }: Omit<Figures, "totals">): string[] => [
  ...(unconfirmed > 0 ? [unconfirmedInWords(unconfirmed)] : []),
  ...(moves > 0 ? [`${counted(moves, "page")} moved for good. See "linkdrift moves".`] : []),
];
