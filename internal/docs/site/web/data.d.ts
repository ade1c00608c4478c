// The data in the page, as the Go package writes it. A slot numbers the rows or
// one column of a node: for each node in turn, its rows and then its columns.

interface IndexData {
  title: string;
  setup: string;
  nodes: NodeData[];
  subtypes: { name: string; direct: boolean }[];
  /** Triples: the slot led to, the slot led from, and twice the subtype plus one for a guess. */
  edges: number[];
  fieldPaths: FieldPathsData;
  marks: MarkSummaryData[];
  overviews: EntryData[];
  described: number;
  inherited: number;
  problems: ProblemData[];
  pageChunks: number[];
  codeChunks: number[];
  markChunks: number[];
}

/** The slots of fields follow those of all the nodes. Their edges stand in for the index's at each slot that has any here. */
interface FieldPathsData {
  fields: { column: number; path: string }[];
  inputs: number[];
  uses: number[];
}

interface StepData {
  id: string;
  name: string;
  form?: string;
  columns?: string[];
}

interface NodeData extends StepData {
  kind: string;
  folder: string[];
  summary?: string;
  doubts?: string[];
  problems?: number;
  opaque?: boolean;
  parents?: number[];
}

interface PageData {
  /** HTML that the Go package has made safe, as is every description. */
  description?: string;
  caveats?: CaveatData[];
  facts?: FactData[];
  marks?: MarkData[];
  /** The source of a source's table. */
  feed?: EntryData;
  config?: FactData[];
  columns?: ColumnData[];
  strays?: EntryData[];
  tests?: TestData[];
  joins?: JoinData[];
  problems?: ProblemData[];
  /** The places of its texts among all the texts, from 1. */
  source?: number;
  sql?: number;
  line?: number;
  lacking?: string[];
  flow?: FlowData;
}

interface CaveatData {
  name: string;
  meaning: string;
  reasons?: string[];
}

interface FactData {
  name: string;
  value: string;
}

interface EntryData {
  name: string;
  type?: string;
  description?: string;
  marks?: MarkData[];
}

interface ColumnData {
  type?: string;
  declared?: string;
  inferred?: boolean;
  description?: string;
  from?: OriginData;
  marks?: MarkData[];
  carried?: CarriedData[];
  fields?: EntryData[];
  tests?: string[];
  constraints?: string[];
  definitions?: DefinitionData[];
  more?: number;
}

interface DefinitionData extends PlaceData {
  sql: string;
  /** Its line in the rendered SQL. */
  rendered?: number;
}

/** An ancestor of a column. It has a label if it has no slot. */
interface OriginData {
  slot?: number;
  label?: string;
  field?: string;
  unsure?: boolean;
}

interface PlaceData {
  where?: string;
  line?: number;
}

/** A tag, or with a value an entry of meta. */
interface MarkData {
  name: string;
  value?: string;
}

interface CarriedData {
  name: string;
  from: OriginData[];
}

interface MarkSummaryData {
  name: string;
  isTag?: boolean;
  bearers: number;
  carriers: number;
}

interface ReachData {
  bearers: { slot: number; field?: string; value?: string }[];
  carriers: { slot: number; from: OriginData[] }[];
  mayHold: number[];
  policies: { neverIn: string; idle?: string[]; breaches: { slot: number; unsure?: boolean; why: string }[] }[];
}

/** For each slot, the places of its plain texts. That of an inherited description is negative. */
interface WordsData {
  texts: string[];
  descriptions: number[];
  notes: number[];
}

interface TestData extends PlaceData {
  name: string;
  id?: string;
  description?: string;
  columns?: string[];
  severity?: string;
  terms?: FactData[];
  disabled?: boolean;
  lacks?: string;
  sql?: number;
  given?: FixtureData[];
  expected?: FixtureData;
}

interface FixtureData {
  input?: string;
  columns?: string[];
  rows?: string[][];
  sql?: string;
}

interface JoinData {
  kind: string;
  condition: string;
  cardinality: string;
  left: JoinedTableData[];
  right: JoinedTableData[];
  on?: string;
  line?: number;
}

interface JoinedTableData {
  node?: string;
  name?: string;
  alias?: string;
  columns: { name: string; from?: OriginData }[];
}

interface ProblemData extends PlaceData {
  severity: string;
  code: string;
  message: string;
  hint?: string;
}

interface FlowData {
  steps: (StepData & { details?: ColumnData[] })[];
  edges: number[];
}

interface StatusData {
  version: string;
  problem: string;
}
