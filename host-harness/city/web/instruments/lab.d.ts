// What every instrument is given.

import type { City } from "../page/city.js";
import type { Fixtures } from "../page/record.js";
import type { SessionQueue } from "../page/session.js";

export interface Lab {
  city: City;
  fixtures: Fixtures;
  /** Shared by the short scripts. */
  fixtureWorker: SessionQueue;
  /** A replay can take minutes, so it gets a worker of its own and keeps nobody waiting. */
  newWorker: (name: string) => SessionQueue;
}
