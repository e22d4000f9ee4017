//! One worker's four figures, and the evidence for each.

use cellcity_core::price::METADATA_BYTES;
use cellcity_core::{ANALYTIC_FROM_M, NO_UPDATE_FROM_M, RELEASE_BEYOND_M};
use serde::Serialize;

use super::discs::{Heaviest, heaviest};
use super::hardest;
use super::owned::{Owned, pose_over};
use crate::city::City;
use crate::trace::{Pose, Trace};

/// Detail stays at exactly the release distance, while a disc leaves its edge out.
const KEPT_WITHIN_M: f64 = RELEASE_BEYOND_M + 1e-6;
/// When a chunk got its detail, it was within 560 m and all that kept theirs within 1,150 m. By
/// Jung's theorem, points less than 1,710 m apart lie within 1,710 / √3 m of some point.
const SETTLED_WITHIN_M: f64 = (ANALYTIC_FROM_M + RELEASE_BEYOND_M) / 1.732;
/// Long enough to tell a worker that settles from one that never does.
const STILL_POSES: u32 = 20;

/// What a capacity can promise, wherever the camera goes. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Guarantee {
    /// Every table can be admitted
    NoDark,
    /// Every chunk can get its detail
    NoFallback,
    /// All that any one view needs fits at once
    AnyView,
    /// Nothing is ever evicted, if poses are at most 590 m apart
    #[default]
    NoEviction,
}

impl Guarantee {
    /// From the weakest to the strongest.
    pub const ALL: &[Self] = &[Self::NoDark, Self::NoFallback, Self::AnyView, Self::NoEviction];

    /// As on the command line: `no-dark` and so on.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoDark => "no-dark",
            Self::NoFallback => "no-fallback",
            Self::AnyView => "any-view",
            Self::NoEviction => "no-eviction",
        }
    }
}

/// The capacity that each [`Guarantee`] takes for one worker, metadata included.
///
/// A worker that owns no chunk has no witnesses.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AnyPath {
    /// The least at which every table can be admitted.
    pub no_dark_bytes: u64,
    /// The least at which every chunk can get its detail.
    pub no_fallback_bytes: u64,
    /// The most that one view can need.
    pub any_view_bytes: u64,
    /// Enough never to evict, if poses are at most 590 m apart. Less may do.
    pub no_eviction_bytes: u64,
    /// The peak of [`best_path`](Self::best_path). With less than this, some path does evict.
    pub best_path_bytes: u64,
    /// The chunk with the largest table.
    pub no_dark_witness: Option<Witness>,
    /// The chunk with the largest table and detail.
    pub no_fallback_witness: Option<Witness>,
    /// The worst view.
    pub any_view_witness: Option<Witness>,
    /// The neediest path that a search found, in steps of at most 590 m.
    pub best_path: Vec<Pose>,
}

/// Shows that one byte less than a figure breaks its guarantee.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Witness {
    /// The chunk to blame, where there is just one.
    pub chunk: Option<u32>,
    /// Where to put the camera.
    pub pose: Pose,
}

impl Witness {
    pub(crate) fn place(self) -> String {
        let [x, _, z] = self.pose.position;
        format!("x = {x}, z = {z}")
    }
}

impl AnyPath {
    /// The figures of worker `id` of `worker_count`.
    pub fn of(city: &City, id: u32, worker_count: u32) -> Self {
        let chunks: Vec<Owned<'_>> =
            city.owned_by(id, worker_count).map(|id| Owned::new(city, id)).collect();
        let metadata_bytes = chunks.len() as u64 * u64::from(METADATA_BYTES);
        let largest = |bytes: fn(&Owned<'_>) -> u64| {
            let chunk = chunks.iter().rev().max_by_key(|chunk| bytes(chunk));
            let witness =
                chunk.map(|chunk| Witness { chunk: Some(chunk.id), pose: chunk.close_up() });
            (metadata_bytes + chunk.map_or(0, bytes), witness)
        };
        let (no_dark_bytes, no_dark_witness) = largest(|chunk| chunk.table_bytes);
        let (no_fallback_bytes, no_fallback_witness) =
            largest(|chunk| chunk.table_bytes + chunk.detail_bytes);
        let view = heaviest(chunks.iter().flat_map(|chunk| {
            [chunk.table_within(NO_UPDATE_FROM_M), chunk.detail_within(ANALYTIC_FROM_M)]
        }));

        let [kept, settled, admitted] = [KEPT_WITHIN_M, SETTLED_WITHIN_M, ANALYTIC_FROM_M]
            .map(|radius_m| heaviest(chunks.iter().map(|chunk| chunk.detail_within(radius_m))));
        // A batch holds no more than what the last one left, and what it admits itself.
        let detail_bytes = kept.bytes.min(settled.bytes + admitted.bytes);
        let centres = [settled, kept, admitted].map(|Heaviest { point, .. }| point);
        let walk = hardest::search(&chunks, &centres, detail_bytes);
        debug_assert!(walk.detail_bytes <= detail_bytes, "a path breaks the bound");
        let poses = walk.points.iter().zip(0_u32..);
        let pose =
            |(&point, second): (_, u32)| pose_over(&chunks, point, ANALYTIC_FROM_M, second.into());

        let all_tables = metadata_bytes + chunks.iter().map(|chunk| chunk.table_bytes).sum::<u64>();
        Self {
            no_dark_bytes,
            no_fallback_bytes,
            any_view_bytes: metadata_bytes + view.bytes,
            no_eviction_bytes: all_tables + detail_bytes,
            best_path_bytes: all_tables + walk.detail_bytes,
            no_dark_witness,
            no_fallback_witness,
            any_view_witness: chunks.first().map(|_| Witness {
                chunk: None,
                pose: pose_over(&chunks, view.point, NO_UPDATE_FROM_M, 0.0),
            }),
            best_path: poses.map(pose).collect(),
        }
    }

    /// The capacity that `guarantee` takes.
    pub fn bytes(&self, guarantee: Guarantee) -> u64 {
        match guarantee {
            Guarantee::NoDark => self.no_dark_bytes,
            Guarantee::NoFallback => self.no_fallback_bytes,
            Guarantee::AnyView => self.any_view_bytes,
            Guarantee::NoEviction => self.no_eviction_bytes,
        }
    }

    /// A camera that stands at the guarantee's witness for 20 poses, or for
    /// [`NoEviction`](Guarantee::NoEviction) follows the best path. It is empty if there is none.
    pub fn trace(&self, guarantee: Guarantee) -> Trace {
        let poses = match self.witness(guarantee) {
            Some(Witness { pose, .. }) => {
                (0..STILL_POSES).map(|second| Pose { time_s: second.into(), ..pose }).collect()
            }
            None => self.best_path.clone(),
        };
        Trace::new(guarantee.name(), poses)
    }

    pub(crate) fn witness(&self, guarantee: Guarantee) -> Option<Witness> {
        match guarantee {
            Guarantee::NoDark => self.no_dark_witness,
            Guarantee::NoFallback => self.no_fallback_witness,
            Guarantee::AnyView => self.any_view_witness,
            Guarantee::NoEviction => None,
        }
    }
}
