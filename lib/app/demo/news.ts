// The stories of the demonstration's news pages. The same number always gives the same story.
import { randomBelow, seededRandom } from "../../stats/random.ts";

export type Subject = Readonly<{ things: readonly string[]; places: readonly string[]; stories: readonly string[] }>;

const subject = (things: string, places: string, stories: string): Subject => ({
  things: things.split(", "),
  places: places.split(", "),
  stories: stories.trim().split(/\n\s*/),
});

export const HISTORY = subject(
  "parish registers, tithe maps, court rolls, estate papers, trade directories, school log books, poor law accounts, muster lists, enclosure awards, apprenticeship indentures, rate books",
  "Aldwick, Marsh Cotton, Upper Haddle, St Olave's, Brinkley Fen, Coldharbour, Thorney Cross, East Welling, Netherby",
  `{place} {thing} now catalogued | Volunteers have finished listing the {thing} of {place}, which begin in {year}. All {count} items can be ordered to the search room.
  Found in an attic in {place} | A box of {thing} from {year} turned up during roof repairs, and the owners have deposited it with us. Some pages are damp, but nearly all can be read.
  Talk: what the {thing} tell us | On {weekday} evening our archivist follows three {place} families through the {thing}. There are {count} seats, so please book.
  Back from conservation | The {thing} of {place} have been cleaned, repaired and rebound after {count} hours at the bench. They had been too fragile to handle.
  Can you help us read these? | We are looking for people to transcribe the {thing} of {place} at home. No experience is needed, and training starts on {weekday}.
  {place} in {year} | A hard winter, a quarrel over the common and a runaway apprentice all left their mark on the {thing}. We have picked out the best entries.
  Pupils visit from {place} | A class spent {weekday} morning with the {thing}, looking for their own streets. They left with a list of {count} vanished trades.
  A grant for the {thing} | A heritage fund will pay to photograph the {thing} of {place}. The first {count} images should be online by the spring.
  A new index for {place} | Surnames in the {thing} from {year} onwards can now be searched. Variant spellings are grouped together.
  Document of the week | This page from the {thing} of {place} was written in {year}. Look closely at the margin, where a bored clerk has drawn the vicar.
  A correction from a reader | The {thing} that we dated to {year} are ten years older, as a reader in {place} has shown from their watermark. The catalogue has been amended.`,
);

export const WATER = subject(
  "river gauges, rain gauges, boreholes, tide gauges, flood gates, water quality sensors, weirs",
  "Saltby Creek, the Upper Lode, Harker's Bridge, Withy Marsh, the Yarrow estuary, Cold Tarn, Mill Reach, Gull Point, Long Drove",
  `Levels rising at {place} | After {count} mm of rain on the hills, the river rose steadily through {weekday} night. It should peak below the top of the bank.
  Maintenance at {place} | Engineers will service the {thing} on {weekday}. Readings may be missing for a few hours.
  Falling back at {place} | The water has dropped {count} cm since the weekend, and the riverside path has reopened. Take care on the silt.
  New {thing} for {place} | They report every fifteen minutes, and replace instruments that had served for {count} months. Both sets will run side by side for a season.
  A dry spell at {place} | Flow is {count}% of the average for the time of year. Farmers have been asked to take water at night.
  Spring tides at {place} | High water on {weekday} will be {count} cm above the prediction if the wind stays in the north. The car park may flood.
  Old records of {place} | Notebooks going back to {year} have been typed up and checked. They lengthen the series from the {thing} by decades.
  Survey day at {place} | Volunteers walked the banks on {weekday} and took {count} samples. Nitrate was lower than last year at most sites.
  A fault at {place} | Weed caught on the {thing} made the readings too high on {weekday}. They are flagged in the archive.
  Birds return to {place} | Wardens counted {count} redshank on the restored marsh, the most since the sea wall was moved back.
  Dredging ends at {place} | Contractors have lifted {count} tonnes of gravel from around the {thing}. The channel will be surveyed again in the autumn.`,
);

const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/** As a line of a page's text: its headline, a bar, and the story. Stories that follow one another are of different kinds. */
export function storyOf({ things, places, stories }: Subject, number: number): string {
  const random = seededRandom(number);
  const pick = (from: readonly string[]): string => from[randomBelow(from.length, random)] ?? "";
  const facts: Readonly<Record<string, string | number>> = {
    thing: pick(things),
    place: pick(places),
    weekday: pick(WEEKDAYS),
    year: 1750 + randomBelow(140, random),
    count: 20 + randomBelow(70, random),
  };
  return (stories[number % stories.length] ?? "").replace(/\{(\w+)\}/g, (_, name) => String(facts[name]));
}
