// The parts of the data record, the fixtures and the guide that the page reads.

import type { Chunk, Command, Telemetry } from "../worker/protocol.js";

export interface ChunkInvoice {
  id: number;
  buildings: number;
  metadataBytes: number;
  tableBytes: number;
  dimensionBytes: number;
  bandBytes: number;
  windowBytes: number;
}

export interface WorkerInvoice {
  id: number;
  chunks: number;
  buildings: number;
  metadataBytes: number;
  tableBytes: number;
  detailBytes: number;
  upperBound: number;
}

export interface Totals {
  initEvict: number;
  noUpdate: number;
  misses: number;
  fullDetail: number;
  analytic: number;
}

export type Summary = Telemetry & Totals;

export interface Pose {
  time: number;
  x: number;
  y: number;
  z: number;
  heading?: number;
  pitch?: number;
  planes: number[];
}

export interface Preset {
  capacity: number;
  reference: boolean;
  workers: Summary[];
}

export interface DataRecord {
  format: string;
  version: number;
  date: string;
  sourceLabel: string;
  city: {
    label: string;
    synthetic: boolean;
    credit: string | null;
    floorH: number;
    buildings: number;
    compactSha256: string;
    chunks: Chunk[];
    invoices: ChunkInvoice[];
  };
  workerCount: number;
  workers: WorkerInvoice[];
  trace: string;
  poses: Pose[];
  cuts?: number[];
  presets: Preset[];
}

/** What only the command that made the site knows. A remedy is "" where there is none. */
export interface Guide {
  opensOnPath: boolean;
  /** Why the buildings are squares, if the user may not expect it. */
  outlinesNote: string;
  farPathRemedy: string;
  largeCityRemedy: string;
}

export interface Fixture {
  steps: { label: string; command: Command }[];
}

export interface Fixtures {
  admission: Fixture;
  height: Fixture;
  /** The invoice of that fixture's chunk at one floor, two floors and so on. */
  heightInvoices: ChunkInvoice[];
  distance: Fixture | null;
  distanceChunk: number;
}
