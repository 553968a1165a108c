// Pages that the collections' own pages link to. All but the last would be worth adding.
import type { DemoPage } from "./page.ts";

export const NEIGHBOURS: readonly DemoPage[] = [
  {
    address: "old-hands.example/secretary-hand",
    title: "Reading old handwriting",
    text: `Secretary hand | Most parish registers, wills and court rolls before 1700 are written in a script that looks foreign at first. Learn six letters, and the names begin to appear.
      Practice | Each lesson sets a page from a county record office beside its transcript, with notes on Latin dates and the clerk's abbreviations.`,
  },
  {
    address: "chapel-records.example/registers",
    title: "Nonconformist registers",
    text: `Chapels and meeting houses | Baptists, Methodists and Quakers kept their own registers of births and burials, so their families may be missing from the parish records.
      What survives | We list the registers and minute books of every chapel in the county, with their dates and the archive that holds them.`,
  },
  {
    address: "field-names.example/survey",
    title: "The field name survey",
    text: `Names on the map | Volunteers have copied the name of every field from the tithe maps, enclosure awards and estate papers of the county.
      Searching | Choose a parish to see its fields, with the owner and the tenant in 1840 and the earliest record of each name.`,
  },
  {
    address: "manorial-records.example/guide",
    title: "A guide to manorial records",
    text: `Rolls, rentals and surveys | The records of a manor name its tenants for centuries before the parish registers begin, and can trace a house from one family to the next.
      Finding them | They belonged to the lord, and may now be in any archive. Our index says where those of each parish are kept.`,
  },
  {
    address: "quarter-sessions.example/rolls",
    title: "Quarter sessions rolls",
    text: `The county's court | Justices met four times a year to try thefts, license alehouses and settle disputes between parishes over the poor.
      The catalogue | Every roll from 1650 to 1850 has been listed, with the names of the accused, their trades and their villages.`,
  },
  {
    address: "chalk-streams.example/flows",
    title: "Flows in the chalk streams",
    text: `Fed by groundwater | These rivers rise and fall with the water in the chalk, months after the rain. We publish readings from twelve gauges and four boreholes.
      Drought | In a dry summer the upper reaches stop flowing. Volunteers survey the channel each month, and the records can be downloaded.`,
  },
  {
    address: "surge-archive.example/events",
    title: "Storm surges since 1953",
    text: `The highest tides | For each surge we give the level at every tide gauge on the coast, the wind, and a map of the land that flooded.
      Sea walls | Survey reports record where the water came over the banks, and how the marsh in front of them fared.`,
  },
  {
    address: "garden-rooms.example/offers",
    title: "Garden rooms from £9,995",
    text: `Your new office, in a week | Insulated, double glazed and clad in cedar. Our fitters handle everything, including foundations and wiring.
      Winter sale | Order this month to get underfloor heating and blinds thrown in. Request a brochure today.`,
  },
].map((page) => ({ ...page, isUnlisted: true }));
