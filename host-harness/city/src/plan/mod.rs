//! How much memory each worker needs: a [`Plan`] for given paths, from audited replays, or an
//! [`AnyPathPlan`] for all paths, from geometry.

mod any_path;
mod budget;
mod chunk_size;
mod explain;
mod limits;
mod one_path;
mod paths;
mod replays;
mod still;
mod verdict;
mod watch;
mod wording;

pub(crate) use self::any_path::distance_m;
pub use self::any_path::{AnyPath, AnyPathPlan, AnyPathWorker, Guarantee, Witness};
pub use self::budget::{Budget, TroubledChunk, WorkerBudget};
pub use self::chunk_size::chunk_size_warning;
pub use self::limits::{Counter, Limits};
pub use self::one_path::PathPlan;
pub(crate) use self::paths::runs_of;
pub use self::paths::{Plan, Setback, WorkerPlan};
pub use self::still::Thrashing;
pub(crate) use self::watch::Sample;
pub use self::wording::{INTRODUCTION, Table, Verdict};
