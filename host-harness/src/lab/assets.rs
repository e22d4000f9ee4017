//! The files of `web/`, compiled in so that an installed command needs nothing beside it.

/// The built-in city's record. `.ci/lab-assets.sh` writes it, and the wasm module too.
pub(super) const RECORD: &str = include_str!("../../web/record.json");

macro_rules! embedded {
    ($($path:literal,)*) => {
        &[$(($path, include_bytes!(concat!("../../web/", $path))),)*]
    };
}

pub(super) const PAGE: &[(&str, &[u8])] = embedded![
    "icon.svg",
    "index.html",
    "instruments/admission.js",
    "instruments/arena-strips.js",
    "instruments/arena.js",
    "instruments/budget-chart.js",
    "instruments/budget.js",
    "instruments/distance.js",
    "instruments/height.js",
    "instruments/instruments.css",
    "instruments/ownership.js",
    "instruments/replay.js",
    "instruments/script.js",
    "observatory/camera.js",
    "observatory/cards.js",
    "observatory/crew.js",
    "observatory/film.js",
    "observatory/flight.js",
    "observatory/footprints.js",
    "observatory/gl.js",
    "observatory/mesh.js",
    "observatory/observatory.css",
    "observatory/observatory.js",
    "observatory/pilot.js",
    "observatory/quality.js",
    "observatory/renderer.js",
    "observatory/shaders/air.glsl",
    "observatory/shaders/buildings.glsl",
    "observatory/shaders/common.glsl",
    "observatory/shaders/develop.glsl",
    "observatory/shaders/grow.glsl",
    "observatory/shaders/lamps.glsl",
    "observatory/shaders/land.glsl",
    "observatory/shaders/screen.glsl",
    "observatory/shaders/shrink.glsl",
    "observatory/streets.js",
    "observatory/tour.js",
    "page/city.js",
    "page/dom.js",
    "page/format.js",
    "page/main.js",
    "page/page.css",
    "page/session.js",
    "page/sound.js",
    "worker/binding.js",
    "worker/cellcity.wasm",
    "worker/cursor.js",
    "worker/fields.js",
    "worker/rejection.js",
    "worker/worker.js",
];
