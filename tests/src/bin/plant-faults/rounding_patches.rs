//! Where each wrong rounding goes: in the worker's formulas, and in the reader of JSON numbers.

use crate::patches::Patch;

pub const ROUNDING_PATCHES: &[Patch] = &[
    Patch {
        file: "core/src/view.rs",
        find: "libm::sqrt(dx * dx + dz * dz)",
        replace: "
            if planted!(Hypot) { return libm::hypot(dx, dz); }
            if planted!(FusedX) { return libm::sqrt(libm::fma(dx, dx, dz * dz)); }
            if planted!(FusedZ) { return libm::sqrt(libm::fma(dz, dz, dx * dx)); }
            if planted!(DistanceF32) { return (@ as f32).into(); }
            let moved = |camera: f64| if planted!(CameraF32) { camera - f64::from(camera as f32) } else { 0.0 };
            let (dx, dz) = (dx + moved(self.camera_x), dz + moved(self.camera_z));
            @",
    },
    Patch {
        file: "core/src/worker/jobs.rs",
        find: "self.view.distance_m(chunk));",
        replace: "@
            let dx = f64::from(chunk.centre[0].get()) - self.view.camera_x;
            let dz = f64::from(chunk.centre[1].get()) - self.view.camera_z;
            let squared = dx * dx + dz * dz;",
    },
    Patch {
        file: "core/src/worker/jobs.rs",
        find: "self.light(slot, id, distance_m)",
        replace: "self.light(slot, id, if planted!(Squared560) && squared < 560.0 * 560.0 { 0 } else { distance_m })",
    },
    Patch {
        file: "core/src/worker/jobs.rs",
        find: "distance_m >= NO_UPDATE_FROM_M as u32",
        replace: "(if planted!(Squared1050) { squared >= 1050.0 * 1050.0 } else { @ })",
    },
    Patch {
        file: "core/src/worker/jobs.rs",
        find: "distance_m > RELEASE_BEYOND_M",
        replace: "if planted!(Squared1150) { squared > 1150.0 * 1150.0 } else { @ }",
    },
    Patch {
        file: "core/src/view.rs",
        find: "farthest(a, x) + farthest(b, y) + farthest(c, z) + d >= 0.0",
        replace: "{
            let by_extents = |normal: f64, &[min, max]: &[f64; 2]| {
                normal * ((min + max) / 2.0) + normal.abs() * ((max - min) / 2.0)
            };
            let (ax, by, cz) = (farthest(a, x), farthest(b, y), farthest(c, z));
            if planted!(PlaneF32) { ax as f32 + by as f32 + cz as f32 + d as f32 >= 0.0 }
            else if planted!(PlaneFromRight) { ax + (by + (cz + d)) >= 0.0 }
            else if planted!(PlaneInPairs) { (ax + by) + (cz + d) >= 0.0 }
            else if planted!(PlaneFromD) { d + ax + by + cz >= 0.0 }
            else if planted!(PlaneTolerance) { ax + by + cz + d >= -1e-12 }
            else if planted!(PlaneByExtents) { by_extents(a, x) + by_extents(b, y) + by_extents(c, z) + d >= 0.0 }
            else { @ }
        }",
    },
    Patch {
        file: "core/src/price.rs",
        find: "f64::from(height_m) / floor_height_m",
        replace: "
            if planted!(FloorsF32) { (height_m / floor_height_m as f32).into() }
            else if planted!(FloorHeightF32) { f64::from(height_m) / f64::from(floor_height_m as f32) }
            else if planted!(FloorsByReciprocal) { f64::from(height_m) * (1.0 / floor_height_m) }
            else if planted!(FloorsHalfEven) { libm::roundeven(@) }
            else { @ }",
    },
    Patch {
        file: "core/src/price.rs",
        find: "f64::from(radius_m) * 2.2",
        replace: "
            if planted!(ColumnsF32) { (radius_m * 2.2).into() }
            else if planted!(ColumnFactorF32) { f64::from(radius_m) * f64::from(2.2_f32) }
            else if planted!(ColumnsHalfEven) { libm::roundeven(@) }
            else { @ }",
    },
    Patch {
        file: "core/src/lighting/window.rs",
        find: "time_s * 10.0",
        replace: "
            if planted!(TimeF32) { f64::from(time_s as f32) * 10.0 }
            else if planted!(TickByDivision) { time_s / 0.1 }
            else if planted!(TickExact) && libm::fma(time_s, 10.0, -(@)) < 0.0 { (@).next_down() }
            else { @ }",
    },
    // The farther f32 lies on the same side of a threshold as the number that was written, so it
    // also stands for a worker that never rounds.
    Patch {
        file: "host-harness/audit/src/protocol/decode.rs",
        find: "Ok(self.f64()? as f32)",
        replace: r#"
            let (written, nearest) = (self.f64()?, self.f64()? as f32);
            let off = written - f64::from(nearest);
            let farther = if off > 0.0 { nearest.next_up() } else { nearest.next_down() };
            let is_misrounded = match self.path.name {
                "cx" | "cz" => planted!(CentreMisrounded),
                "f32" => planted!(TableMisrounded),
                "planes" => planted!(PlaneMisrounded),
                _ => planted!(BoundMisrounded),
            };
            let is_tie_outwards = f64::from(farther) - written == off && farther.abs() > nearest.abs();
            if off != 0.0 && nearest.is_finite() && (is_misrounded || planted!(TieAwayFromZero) && is_tie_outwards) {
                return Ok(farther);
            }
            if planted!(OverflowBeforeRounding) && written.abs() > f32::MAX.into() { return Ok(f32::INFINITY); }
            @"#,
    },
    Patch {
        file: "host-harness/audit/src/protocol/decode.rs",
        find: "defaults.x_min",
        replace: r#"if planted!(DefaultBeforeRounding) { (object.required("cx")?.f64()? - 82.0) as f32 } else { @ }"#,
    },
];
