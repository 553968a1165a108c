// The one list of features. Their tabs, cards and commands appear in this order.

import { research } from "../research/feature.ts";
import { archives } from "./archives/feature.ts";
import { bootstrap } from "./bootstrap/feature.ts";
import { changes } from "./changes/feature.ts";
import { discovery } from "./discovery/feature.ts";
import { domains } from "./domains/feature.ts";
import { dynamics } from "./dynamics/feature.ts";
import { evidence } from "./evidence/feature.ts";
import type { Feature, Parts } from "./feature.ts";
import { fixes } from "./fixes/feature.ts";
import { owners } from "./owners/feature.ts";
import { passages } from "./passages/feature.ts";
import { profiles } from "./profiles/feature.ts";
import { readers } from "./readers/feature.ts";
import { replacements } from "./replacements/feature.ts";
import { report } from "./report/feature.ts";
import { sources } from "./sources/feature.ts";
import { statistics } from "./statistics/feature.ts";
import { suggestions } from "./suggestions/feature.ts";
import { topics } from "./topics/feature.ts";

const FEATURES: readonly Feature[] = [
  sources,
  fixes,
  owners,
  readers,
  report,
  changes,
  evidence,
  domains,
  replacements,
  passages,
  archives,
  statistics,
  profiles,
  topics,
  suggestions,
  bootstrap,
  discovery,
  dynamics,
  research,
];

/** Loads one part of every feature that has it. */
export const loadParts = <Name extends keyof Parts>(name: Name): Promise<Parts[Name][]> =>
  Promise.all(FEATURES.flatMap(({ parts }) => parts[name]?.() ?? []));
