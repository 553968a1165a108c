// The pages that the demonstration's first collection links to. Their places and institutions are made up.
import { HISTORY } from "./news.ts";
import { blocking, type DemoPage, downFor, frozen, gone, injected, moved, movedTo, parked, sold } from "./page.ts";

const daily = { subject: HISTORY, everyDays: 1 };
const weekly = { subject: HISTORY, everyDays: 7 };

const PHOTOGRAPHS: DemoPage = {
  address: "county-museum.example/collections/photographs",
  title: "Glass plate photographs",
  record: "A county in camera, 1868–1931",
  fate: gone(5),
  text: `The collection | Some 14,000 glass plate negatives came to the museum when the last portrait studio in the market place closed. They show weddings, shop fronts, harvests and floods between 1868 and 1931.
    Finding a sitter | The studio's day books give a surname and a parish for most plates. Family historians should search for the person who paid, who was often not the person in the picture.
    Ordering a print | The plates are too fragile to be produced in the search room. We make prints from our scans, usually within ten working days.`,
};
const DIRECTORIES: DemoPage = {
  address: "county-museum.example/collections/directories",
  title: "Trade directories",
  fate: gone(5),
  text: `What they list | Directories name the gentry, clergy and tradespeople of each town and parish, with carriers' routes and market days. Labourers and servants are seldom included.
    Our holdings | The museum library has an almost unbroken run of county volumes from 1823 to 1939, and street directories for the three largest towns.
    A word of caution | Publishers copied from one another, so a shopkeeper may be listed for years after his burial. Check a date against the rate books or the census.`,
};
const CENSUS: DemoPage = {
  address: "family-history.example/census",
  title: "Reading the census returns",
  isUnlisted: true,
  fate: moved(45, "/research/census"),
  text: `Every ten years | From 1841 the enumerators' books name everyone who slept in a house on census night. From 1851 they add exact ages, relationships and the parish of birth.
    Ages and spellings | In 1841 the ages of adults were rounded down to the nearest five. Surnames were written as they were heard, so try every spelling.
    Missing households | Boatmen, soldiers and workhouse inmates were counted on separate schedules, sometimes by their initials alone. A few books have been lost altogether.`,
};
const WORKHOUSES: DemoPage = {
  address: "poor-law.example/unions.html",
  title: "Workhouses and poor law unions",
  isUnlisted: true,
  fate: gone(74),
  text: `Before and after 1834 | Each parish relieved its own poor until the county was divided into nine unions, each with a board of guardians and a workhouse.
    What survives | Guardians' minute books are complete for seven unions. Admission registers, which give a pauper's age, parish and trade, survive for only three.
    Settlement papers | Examinations and removal orders often tell a labourer's whole working life. Look for them among the parish records, not those of the union.`,
};
const RAILWAYS: DemoPage = {
  address: "railway-quarter.example/staff",
  title: "Railway staff records",
  isUnlisted: true,
  fate: gone(13),
  text: `The company's servants | Staff ledgers record each porter, signalman and driver, with his wages, his transfers and his fines. They begin when the line opened in 1847.
    The railway cottages | Rent books for the company's four terraces name every tenant, and fill the gaps between one census and the next.
    Accidents | Inspectors' reports and the minutes of the friendly society describe injuries, and what was paid to widows.`,
};
const MANUSCRIPTS: DemoPage = {
  address: "cathedral-library.example/manuscripts",
  title: "Cathedral manuscripts",
  fate: moved(11, "/collections/manuscripts"),
  text: `The chapter's books | The library keeps 212 medieval manuscripts, most of them written for the priory. The oldest is a gospel book of about 1020.
    Records of the estates | Cartularies, leases and account rolls describe the manors that supported the monks, and name their tenants in forty parishes.
    Visiting | Readers are welcome on Wednesdays, with a letter of introduction. Please bring a pencil.`,
};

export const LOCAL_HISTORY: readonly DemoPage[] = [
  {
    address: "record-office.example/news",
    title: "Record office news",
    news: daily,
    text: "About this page | New deposits, finished catalogues and events at the county record office.",
  },
  {
    address: "record-office.example/guides/parish-registers",
    title: "Searching parish registers",
    record: "Parish registers of the county: a handlist",
    text: `Where to begin | Baptisms, marriages and burials have been recorded since 1538, though few of our registers start before 1600. We hold those of 231 parishes.
      Reading the entries | Until 1733 many were written in Latin, and until 1752 the year began on 25 March. Our <a href="https://old-hands.example/secretary-hand">guide to old handwriting</a> will help.
      When a register is lost | The bishop's transcripts are yearly copies, and often fill a gap. Nonconformists kept <a href="https://chapel-records.example/registers">registers of their own</a>.
      Copies | You may photograph any register for your own research. Staff can search one parish for you, which takes about three weeks.`,
    edits: [
      [61, "231 parishes", "233 parishes"],
      [34, "about three weeks", "about four weeks"],
      [5, "233 parishes.", "233 parishes, and those before 1813 have now been digitised."],
    ],
  },
  {
    address: "record-office.example/guides/wills",
    title: "Wills and probate",
    text: `Which court? | Before 1858 wills were proved by the church. Most went to the archdeacon's court, but those of people with goods in two dioceses went to the archbishop's.
      Inventories | Until about 1750 neighbours listed the dead person's goods room by room, down to the cheeses in the loft. They are filed with the will.
      Seeing a will | The index covers 96,000 wills and administrations. Images can be downloaded free of charge.
      Women's wills | A married woman could rarely make a will before 1882, so look for widows and spinsters, who often name many more relations than men do.`,
    edits: [[3, "can be downloaded free of charge", "can be ordered for £12 each"]],
  },
  {
    address: "record-office.example/guides/maps",
    title: "Tithe and enclosure maps",
    record: "Maps for local historians",
    fate: downFor(58, 53),
    text: `Tithe maps | Drawn around 1840, these show every field and cottage in a parish. The apportionment that goes with each map names the owner and the occupier.
      Enclosure awards | Where open fields and commons were divided, the award sets out the new roads and allotments. It is still legal evidence of a right of way.
      In the search room | Some maps are three metres long, so please book the large table a week ahead. For the names of fields, try the <a href="https://field-names.example/survey">field name survey</a>.`,
    edits: [
      [40, "a week ahead", "two days ahead"],
      [22, "every field and cottage", "every field, wood and cottage"],
    ],
  },
  {
    address: "record-office.example/guides/house-history",
    title: "The history of your house",
    text: `Work backwards | Start with your own deeds, and then follow the house through electoral registers, rate books and the census. Street numbers changed often.
      Plans | From the 1870s builders had to submit plans to the council. About 30,000 survive, listed by street.
      Older houses | The hearth tax of 1664 says how many fireplaces each household had. If the land was copyhold, the manor's court rolls record every change of tenant.`,
    edits: [[27, "About 30,000", "About 32,000"]],
  },
  {
    address: "canal-society.example/archive",
    title: "The canal company archive",
    record: "The navigation and its people",
    fate: parked(6),
    text: `The company's papers | Minute books, share registers and engineers' reports run from the Act of 1793 until the canal was abandoned in 1944.
      Boat families | Toll tickets and the registers of canal boats name the master of each boat, and say how many children slept in the cabin.
      Using the archive | The papers are kept in the old lock house, where our volunteers welcome researchers on the first Saturday of the month.`,
  },
  {
    address: "mining-heritage.example/villages",
    title: "Life in the mining villages",
    fate: injected(3),
    text: `Rows and chapels | The colliery companies built eleven villages between 1860 and 1910. Each had its rows, its chapel and its co-operative store.
      In their own words | We have recorded 140 miners and their wives, who remember the lockout of 1926, the pithead baths and the last shift.
      Tracing a miner | Pay books survive for four pits. The union's lodge records and our roll of fatal accidents cover the whole coalfield.`,
    edits: [[48, "140 miners", "152 miners"]],
  },
  {
    address: "old-harbour.example/ledgers",
    title: "Shipping ledgers of the old harbour",
    record: "Ships and cargoes of the old harbour",
    fate: sold(9),
    text: `The harbour master's books | Forty ledgers record each vessel that paid dues between 1788 and 1914, with her master, her tonnage and her last port.
      Cargoes | Coal and Baltic timber came in, and malt, wool and bricks went out. The herring boats have a volume of their own.
      Crew lists | From 1863 the agreements give each seaman's age and parish of birth. Volunteers have indexed them by name and by ship.
      Wrecks | The receiver's depositions describe 310 losses on the bar, often in the words of the survivors.`,
    edits: [[37, "310 losses", "314 losses"]],
  },
  {
    address: "history-daily.example/",
    title: "History today and every day",
    news: daily,
    fate: frozen(16),
    text: "From the archives | A story from the county's past, every morning.",
  },
  PHOTOGRAPHS,
  DIRECTORIES,
  {
    address: "county-museum.example/collections/schools",
    title: "School log books",
    fate: gone(5),
    text: `A head teacher's diary | From 1862 every school with a grant had to keep a log. It notes inspections, epidemics, and the weeks when the children were away picking potatoes.
      Admission registers | These give a pupil's date of birth, a parent's name and the reason for leaving. We have them for 58 village schools.
      Recent volumes | Entries that name a child are kept private for a hundred years, but you may ask to see your own.`,
  },
  {
    address: "county-museum.example/whats-on",
    title: "Talks and exhibitions",
    news: weekly,
    text: "Visit us | The galleries are open from Tuesday to Sunday, and entry is free.",
  },
  CENSUS,
  {
    address: "family-history.example/newsletter",
    title: "Family history newsletter",
    news: weekly,
    text: 'For members | News from our branches and projects. This issue is sponsored by <a href="https://garden-rooms.example/offers">Garden Rooms</a>.',
  },
  WORKHOUSES,
  RAILWAYS,
  MANUSCRIPTS,
  ...[41, 42].map((volume) => ({
    address: `journals.example/local-history/${volume}`,
    title: `Journal of Local History, volume ${volume}`,
    record: "Journal of Local History",
    fate: blocking,
    text: "",
  })),
  {
    address: "fen-parishes.example/court-rolls",
    title: "Court rolls of the fen parishes",
    text: `The manor court | Twice a year the tenants met to admit heirs, fine those who had not scoured their ditches, and choose a reeve. The rolls begin in 1327.
      Our translations | Members have translated the rolls of six manors from Latin, and indexed every name. The originals are at the record office.
      Further reading | The <a href="https://manorial-records.example/guide">guide to manorial records</a> explains the terms, and <a href="https://quarter-sessions.example/rolls">the quarter sessions rolls</a> take up the graver cases.`,
    edits: [
      [66, "six manors", "seven manors"],
      [30, "seven manors", "eight manors"],
      [1, "choose a reeve", "choose a reeve and a constable"],
    ],
  },

  // The museum has rebuilt its site without redirects, and dropped the log books.
  movedTo("county-museum.example/explore/glass-plate-photographs", PHOTOGRAPHS),
  movedTo("county-museum.example/explore/trade-directories", DIRECTORIES),
  movedTo("family-history.example/research/census", CENSUS),
  movedTo("poor-law.example/workhouses", WORKHOUSES),
  movedTo("railway-quarter.example/records/staff", RAILWAYS),
  movedTo("cathedral-library.example/collections/manuscripts", MANUSCRIPTS),
];
