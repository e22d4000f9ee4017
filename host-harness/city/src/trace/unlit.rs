//! Noticing a path that would light nothing, and saying why.

use cellcity_core::{Chunk, NO_UPDATE_FROM_M};

use super::generate::Fit;
use super::{Pose, Trace, distance_m};
use crate::city::City;
use crate::input::Setting;
use crate::input::words::metres;

impl Trace {
    /// The likely cause, if no pose has a chunk in view and in range.
    pub fn why_unlit(&self, city: &City) -> Option<String> {
        let lights = |pose: &Pose| {
            let in_range = |chunk: &&Chunk| distance_m(chunk, pose.position) < NO_UPDATE_FROM_M;
            city.chunks().iter().filter(in_range).any(|chunk| pose.sees(chunk))
        };
        if self.poses.iter().any(lights) {
            return None;
        }
        if self.comes_near(city) {
            let cause = "the camera never has a nearby chunk in view, so nothing is lit";
            return Some(format!("{cause}; check its height, heading and pitch, or its planes"));
        }
        let [centre_x, _, centre_z] = Fit::of(city).centre;
        let distances_m = self
            .poses
            .iter()
            .map(|&Pose { position: [x, _, z], .. }| libm::hypot(x - centre_x, z - centre_z));
        let advice = if self.seems_swapped {
            "Its latitude and longitude seem to be swapped".into()
        } else if (Self { is_route: true, ..self.clone() }).followed(city).comes_near(city) {
            format!("It passes between two poses: add {}", Setting::named("fps").to(1))
        } else {
            format!("Add {} to move it there", Setting::named("recentre"))
        };
        Some(format!(
            "the path never comes near the city, so nothing is lit: its nearest pose is {} from the \
             middle. {advice}",
            metres(distances_m.fold(f64::MAX, f64::min))
        ))
    }
}
