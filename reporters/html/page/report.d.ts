// The shapes of report.json, as the Go package reporters writes them.

type Status = "passed" | "failed" | "flaky" | "errored" | "skipped";
type Totals = Record<Status | "failing_findings", number>;

interface RunReport {
  status: Status;
  name: string;
  shard?: string;
  brewrun: string;
  platform: string;
  started: string;
  duration_ms: number;
  totals: Totals;
  errors?: Failure[];
  findings: Finding[];
  coverage: Record<string, Coverage>;
  comparison?: Comparison;
  scenarios: Scenario[];
}

interface Attempt {
  attempt: number;
  status: Status;
  duration_ms: number;
  step_count: number;
  error?: Failure;
  reason?: string;
  evidence?: Evidence[];
  properties?: Record<string, string>;
}

interface Scenario extends Attempt {
  id: string;
  name: string;
  campaign: string;
  game: string;
  engine: string;
  profile?: string;
  key?: string;
  repeat?: number;
  tags?: string[];
  source?: Source;
  other_attempts?: Attempt[];
}

interface Step {
  index: number;
  step: string;
  name?: string;
  summary: string;
  within?: string[];
  status?: Status;
  duration_ms: number;
  args?: unknown;
  result?: unknown;
  error?: Failure;
  source?: Source;
  location?: string;
  evidence?: Evidence[];
  changes?: Change[];
  more_changes?: number;
  logs?: { level: string; message: string }[];
  notes?: Note[];
  mismatches?: Mismatch[];
  cases?: { name: string; status: Status; duration_ms: number; message?: string }[];
}

interface Source { file: string; line: number; excerpt?: string }
interface Evidence { kind: string; label?: string; path: string; preview?: string }
interface Change { path: string; before?: unknown; after?: unknown }
interface Note { code: string; message: string; location?: string; excused?: boolean }

interface Failure {
  code: string;
  message: string;
  hint?: string;
  detail?: string;
  location?: string;
  choices?: string[];
  source?: Source;
}

interface GameView {
  location?: string;
  text?: string;
  status?: string;
  position?: { x: number; y: number; z: number } | null;
  dialog?: { title: string; text: string } | null;
  inputs?: { name: string; label: string; kind: string; value: unknown }[];
  choices?: { number: number; label: string; target?: string; unavailable?: string }[];
}

interface Mismatch {
  label?: string;
  baseline: string;
  message: string;
  expected?: Evidence;
  actual?: Evidence;
  difference?: Evidence;
  changes?: Change[];
}

interface Finding {
  kind: string;
  game?: string;
  location?: string;
  message: string;
  detail?: string;
  severity?: string;
  fails: boolean;
  repro?: string;
  replay?: string;
  evidence?: Evidence[];
  scenario?: string;
}

interface Place { name: string; visited?: boolean; links?: string[]; unshown?: string; reason?: string }
interface Coverage { visited: number; total: number; unvisited: string[]; start?: string; places: Place[] }

interface Shift { scenario?: string; title: string; detail?: string }
type ShiftKind =
  | "new_failures" | "still_failing" | "fixed" | "flaky" | "slower"
  | "added" | "not_played" | "new_findings" | "fixed_findings";
interface TrendPoint { started: string; status: Status; duration_ms: number; totals: Totals; visited: number; places: number }

interface Comparison extends Record<ShiftKind, Shift[] | null> {
  since: string;
  coverage: { game: string; detail: string; lost?: string[]; gained?: string[] }[] | null;
  trend: TrendPoint[];
  past: Record<string, { statuses: (Status | "")[]; durations_ms: number[] }>;
}

// What the page knows of the steps before it parses them.
interface Glance { cover?: string; notes?: Note[] }

type Child = Node | string | number | false | null | undefined | Child[];
type Route = Partial<Record<"section" | "scenario" | "attempt" | "step" | "q" | "status", string>>;
