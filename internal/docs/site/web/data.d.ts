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
  marks: Record<string, number[]>;
  described: number;
  inherited: number;
  problems: ProblemData[];
  pageChunks: number[];
  codeChunks: number[];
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
  /** HTML that the Go package has made safe, as is a column's. */
  description?: string;
  caveats?: FactData[];
  facts?: FactData[];
  tags?: string[];
  config?: FactData[];
  columns?: ColumnData[];
  tests?: TestData[];
  joins?: JoinData[];
  problems?: ProblemData[];
  /** The places of its texts among all the texts, from 1. */
  source?: number;
  sql?: number;
  line?: number;
  flow?: FlowData;
}

interface FactData {
  name: string;
  value: string;
}

interface ColumnData {
  type?: string;
  inferred?: boolean;
  description?: string;
  from?: OriginData;
  marks?: { text: string; from?: OriginData }[];
  tests?: string[];
  definitions?: ({ sql: string } & PlaceData)[];
  more?: number;
}

interface OriginData {
  label: string;
  slot?: number;
}

interface PlaceData {
  where?: string;
  line?: number;
}

interface TestData extends PlaceData {
  name: string;
  columns?: string[];
}

interface JoinData {
  kind: string;
  condition: string;
  cardinality: string;
  right?: string;
  line?: number;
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
