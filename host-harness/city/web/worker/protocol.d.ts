// The contract's messages as they travel by postMessage.

type Floats = ArrayBuffer | ArrayLike<number>;

export interface Chunk {
  cx: number;
  cz: number;
  xMin: number;
  xMax: number;
  yMin: number;
  yMax: number;
  zMin: number;
  zMax: number;
  bBase: number;
  bCount: number;
}

export interface Init {
  type: "init";
  id: number;
  workerCount?: number;
  capacity?: number;
  floorH?: number;
  chunks: Chunk[];
}

export interface Table {
  type: "table";
  chunkId: number;
  f32: Floats;
  u8: ArrayBuffer | ArrayLike<number>;
}

export interface View {
  time: number;
  planes: Floats;
  camX: number;
  camZ: number;
}

export type Command = (
  | Init
  | Table
  | { type: "configure"; capacity: number }
  | ({ type: "jobs"; frame: number; jobs: number[] } & View)
  | { type: "inspect" }
) & { observe?: boolean | "events" };

export interface Telemetry {
  id: number;
  capacity: number;
  ls: number;
  cacheBytes: number;
  metadataBytes: number;
  peak: number;
  evict: number;
  dmaIn: number;
  fallbacks: number;
  unavailable: number;
  arena: { size: number; highWater: number; peak: number };
}

export interface Entry {
  id: number;
  bytes: number;
  detailed: boolean;
  serial: number;
}

export type Part = "metadata" | "table" | "detail" | "arena";

export interface Block {
  part: Part;
  id: number;
  offset: number;
  bytes: number;
}

export type ArenaEvent =
  | {
      kind: "admitted" | "declined" | "evicted" | "replaced" | "released";
      part: Part;
      id: number;
      bytes: number;
    }
  | { kind: "refused"; part: Part; id: number; reason: "full" | "never" }
  | { kind: "moved"; from: number; to: number; bytes: number };

/** What a command with `observe: true` also gets back. */
export interface Observed {
  events: ArenaEvent[];
  eventsDropped: number;
  blocks: Block[];
  /** A copy of the arena, all `capacity` bytes of it. */
  bytes: ArrayBuffer;
}

export interface Done {
  type: "done";
  frame: number;
  results: ArrayBuffer;
  bands: ArrayBuffer;
  misses: number[];
  fullDetail: number;
  analytic: number;
  us: number;
}

export interface ReplyTo {
  init: { type: "ready"; sourceLabel: string };
  table: { type: "ack"; admitted: boolean };
  configure: { type: "configured" };
  jobs: Done;
  inspect: { type: "inspected"; entries: Entry[] };
}

export type Accepted<T extends keyof ReplyTo = keyof ReplyTo> = ReplyTo[T] &
  Telemetry & {
    observed?: Observed;
    /** What a command with `observe: "events"` also gets back. */
    events?: ArenaEvent[];
  };

export interface Rejected {
  type: "rejected";
  code: string;
  message: string;
}

export type Reply = (Accepted | Rejected) & { requestId?: unknown };
