// The pages that the demonstration's second collection links to. Their places and institutions are made up.
import { WATER } from "./news.ts";
import { type DemoPage, downFor, emptied, gone } from "./page.ts";

const weekly = { subject: WATER, everyDays: 7 };
const PLOT_DATA = ' Download <a href="/data/plots.csv">the results for every plot</a>.';

export const RIVERS: readonly DemoPage[] = [
  {
    address: "river-levels.example/bulletin",
    title: "Daily river bulletin",
    news: { subject: WATER, everyDays: 1 },
    text: "About the bulletin | Our duty hydrologist writes it each morning. It is not a flood warning.",
  },
  {
    address: "river-levels.example/gauges",
    title: "About the river gauges",
    record: "Hydrometry: principles and practice",
    text: `The network | We measure the level of the water at 84 stations, every fifteen minutes. At half of them a weir lets us work out the flow as well.
      How good are the readings? | Levels are accurate to a centimetre. Flows in a flood are less certain, because the river leaves its channel and goes round the gauge.
      Using the data | All readings are published under an open licence. For the smaller rivers, see <a href="https://chalk-streams.example/flows">the chalk streams project</a>.`,
    edits: [
      [44, "84 stations", "86 stations"],
      [6, "are published under an open licence", "are available to registered users"],
    ],
  },
  {
    address: "flood-atlas.example/maps",
    title: "Flood maps",
    record: "Planning and flood risk",
    fate: emptied(4),
    text: `What the maps show | Dark blue land has at least a one in a hundred chance of flooding from a river in any year. Pale blue land has one in a thousand.
      Defences | The maps ignore walls and banks, since these can fail. A separate layer shows which streets they protect.
      Surface water | Heavy rain can overwhelm the drains far from any river. That risk is mapped for towns only.
      Updates | We revise the maps every quarter, as new surveys and models arrive. Planners should always quote the edition that they used.`,
    edits: [[50, "for towns only", "for towns and larger villages"]],
  },
  {
    address: "flood-atlas.example/methods",
    title: "How the flood maps are made",
    text: `The ground | Aircraft survey the height of the land by laser, to within fifteen centimetres. Bridges and culverts are measured on foot.
      The water | Long records from the river gauges give the size of a rare flood. A model then spreads that water over the ground, with an allowance for climate change.
      Checking | We compare the result with photographs of real floods, and with <a href="https://surge-archive.example/events">the archive of storm surges</a>.`,
  },
  {
    address: "tide-watch.example/reports",
    title: "Weekly tide reports",
    news: weekly,
    fate: downFor(33, 30),
    text: "From the coast | What the tide gauges and our wardens saw this week.",
  },
  {
    address: "wetland-trust.example/surveys",
    title: "Salt marsh surveys",
    text: `Why we survey | Salt marsh takes the force out of the waves, and stores carbon in its mud. The estuary has lost a fifth of it since 1973.
      The method | Each September we visit 120 fixed plots, list their plants and measure how much sediment has settled.
      Results | The upper marsh is keeping pace with the rising sea, but its outer edge retreats by about a metre a year.${PLOT_DATA}`,
    edits: [
      [55, "120 fixed plots", "126 fixed plots"],
      [2, PLOT_DATA, ""],
    ],
  },
  {
    address: "wetland-trust.example/blog",
    title: "Notes from the wetlands",
    news: weekly,
    text: "Our blog | Wardens and volunteers write about their work on the reserves.",
  },
  {
    address: "drought-portal.example/indices",
    title: "Drought indices",
    fate: gone(21),
    text: `Measuring a drought | An index compares the rain of the last few months with the same months of every year since 1891. Below minus two, a drought is extreme.
      Which to use | Three months suits farmers, and twelve suits reservoirs. For groundwater, which responds slowly, use twenty-four.
      Downloads | Monthly values for each catchment are published on the fifth working day.`,
  },
  {
    address: "groundwater.example/levels",
    title: "Groundwater levels",
    text: `The boreholes | We follow the water table at 47 boreholes in the chalk and the sandstone. One well has been measured every week since 1836.
      This season | Winter rain refills the rock, and levels usually peak in March. Most sites are now in their normal range.
      The outlook | Because of climate change, we expect a shorter season of recharge and lower river flows in late summer.`,
    edits: [
      [63, "in their normal range", "a little below normal"],
      [29, "a little below normal", "back in their normal range"],
      [4, "Because of climate change, we expect", "In some years there may be"],
    ],
  },
];
