// Makes up any amount of text on a subject, for tests and benchmarks. The same seed always gives the same words.
import { randomBelow, seededRandom } from "../../dist/lib/stats/random.js";

const subject = (things, places, people) => ({
  things: things.split(", "),
  places: places.split(", "),
  people: people.split(", "),
});

export const SUBJECTS = {
  history: subject(
    "parish registers, tithe maps, census returns, court rolls, wills and inventories, estate papers, trade directories, school log books, canal company minutes, poor law accounts, glass plate photographs, muster lists, shipping ledgers, enclosure awards",
    "the market towns, the upper valley, the old harbour, the mining villages, the cathedral close, the fen parishes, the border farms, the railway quarter",
    "archivists, family historians, volunteers, conservators, local schools, research students",
  ),
  water: subject(
    "river gauges, rainfall records, flood maps, groundwater levels, tide tables, salt marsh surveys, reservoir readings, drought indices, sediment cores, water quality samples, snow cover estimates, sea wall inspections, wetland bird counts, storm surge models",
    "the estuary, the chalk streams, the upland catchments, the coastal plain, the tidal reaches, the peat moors, the city drains, the northern lakes",
    "hydrologists, field officers, planners, farmers, engineers, citizen scientists",
  ),
  motors: subject(
    "used hatchbacks, winter tyres, brake pads, leasing deals, roof boxes, alloy wheels, clutch kits, extended warranties, dash cameras, pickup trucks, seat covers, tow bars",
    "our showroom, the ring road forecourt, the service bay, our online shop, the auction lot",
    "dealers, mechanics, fleet buyers, first-time drivers, finance advisers",
  ),
};

const SENTENCES = [
  "The {thing} for {place} have been checked against the {thing}, and the differences are listed.",
  "Most {people} begin with the {thing}, because they cover {place} without gaps.",
  "A short guide explains how the {thing} were gathered, and what they leave out.",
  "Where the {thing} are missing, the {thing} from {place} are the best substitute.",
  "Our {people} have spent the season working through the {thing} of {place}.",
  "Questions about the {thing} are answered by {people} within a week.",
  "Comparing the {thing} with the {thing} shows how much {place} changed.",
  "Anyone may download the {thing}, though {people} should cite the source.",
  "A workshop for {people} will look at the {thing} and their uses in {place}.",
  "Errors in the {thing} for {place} were reported by {people}, and have been put right.",
];
const HEADLINES = [
  "New {thing} for {place}",
  "What the {thing} say about {place}",
  "How {people} use {thing}",
  "More {thing} now online",
  "A year of {thing} in {place}",
];

const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function passage({ things, places, people }, seed, sentences = 3) {
  const random = seededRandom(seed);
  const pick = (from) => from[randomBelow(from.length, random)] ?? "";
  const fill = (patterns) =>
    capitalized(
      pick(patterns).replace(/\{(\w+)\}/g, (_, slot) =>
        pick(slot === "thing" ? things : slot === "place" ? places : people),
      ),
    );
  return { headline: fill(HEADLINES), text: Array.from({ length: sentences }, () => fill(SENTENCES)).join(" ") };
}
