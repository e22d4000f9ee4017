//! What the page cannot tell from its data.

/// Where the page opens, and its advice. Only the maker of a site knows which advice applies, and
/// what its settings are called. The page leaves out a text that is empty.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Guide {
    /// Whether the camera starts on the record's path, and not on the page's own tour.
    pub opens_on_path: bool,
    /// Why the buildings have no outlines of their own.
    pub outlines_note: &'static str,
    /// What to do if the record's path is far from the city.
    pub far_path_remedy: &'static str,
    /// What to do if the workers cannot hold the city's list of chunks.
    pub large_city_remedy: &'static str,
}
