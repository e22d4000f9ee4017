//! From the name that a file gives its system to EPSG codes.

/// Names that publishers write in place of a code, without their punctuation.
const ALIASES: [(&str, u16); 14] = [
    ("wgs84", 4326),
    ("crs84", 4326),
    ("crs84h", 4326),
    ("ch1903", 21781),
    ("lv03", 21781),
    ("ch1903+", 2056),
    ("lv95", 2056),
    ("lambert93", 2154),
    ("lamb93", 2154),
    ("rdnew", 28992),
    ("britishnationalgrid", 27700),
    ("pseudomercator", 3857),
    ("900913", 3857),
    ("102100", 3857),
];

/// The codes in a lower-case name: the horizontal system's, and perhaps the vertical one's.
pub fn codes(name: &str) -> Option<(u16, Option<u16>)> {
    let mut codes = name.split([',', '+', '*', '&']).filter_map(code);
    let plain = name.replace(|c: char| !(c.is_alphanumeric() || c == '+'), "");
    let alias = || ALIASES.iter().find(|(alias, _)| plain.ends_with(alias)).map(|&(_, code)| code);
    // A number that follows no authority is a code only if the name begins with one.
    let has_code = ["epsg", "esri", "urn:adv:", "etrs89_utm", "dhdn_3gk"]
        .iter()
        .any(|marker| name.contains(marker))
        || name.starts_with(|c: char| c.is_ascii_digit());
    let horizontal = has_code.then(|| codes.next()).flatten().or_else(alias)?;
    Some((horizontal, codes.next().filter(|_| has_code)))
}

/// The code in one part of a name, such as `crs:epsg:6.12:3068`.
fn code(part: &str) -> Option<u16> {
    let number_after = |marker: &str| -> Option<u16> {
        let words = part.split_once(marker)?.1.rsplit([':', '/', '#', ' ', '_', '=']);
        words.into_iter().find(|word| !word.is_empty())?.parse().ok()
    };
    // The German surveying authorities have names of their own.
    let utm = || number_after("etrs89_utm")?.checked_add(25_800);
    let gauss_kruger = || number_after("dhdn_3gk")?.checked_add(31_464);
    let bare = part.trim().parse().ok();
    bare.or(number_after("epsg")).or(number_after("esri")).or_else(utm).or_else(gauss_kruger)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_its_codes() {
        let url = |code| format!("http://www.opengis.net/def/crs/EPSG/0/{code}");
        let compound =
            format!("http://www.opengis.net/def/crs-compound?1={}&2={}", url(25832), url(7837));
        for (name, horizontal, vertical) in [
            ("28992", 28992, None),
            ("EPSG:28992", 28992, None),
            ("EPSG:25832+7837", 25832, Some(7837)),
            ("EPSG:2263 + EPSG:6360", 2263, Some(6360)),
            ("urn:ogc:def:crs:EPSG::7415", 7415, None),
            ("urn:ogc:def:crs:EPSG:6.12:3068", 3068, None),
            ("urn:ogc:def:crs,crs:EPSG::3414,crs:EPSG::6916", 3414, Some(6916)),
            (&url(2056), 2056, None),
            (&compound, 25832, Some(7837)),
            ("http://www.opengis.net/gml/srs/epsg.xml#2263", 2263, None),
            ("urn:adv:crs:ETRS89_UTM32*DE_DHHN2016_NH", 25832, None),
            ("urn:adv:crs:DE_DHDN_3GK4*DE_DHHN92_NH", 31468, None),
            ("urn:ogc:def:crs:OGC:1.3:CRS84", 4326, None),
            ("EPSG:900913", 3857, None),
            ("CH1903", 21781, None),
            ("CH1903+", 2056, None),
            ("CH1903+ / LV95", 2056, None),
        ] {
            assert_eq!(codes(&name.to_lowercase()), Some((horizontal, vertical)), "{name}");
        }
        assert_eq!(codes("site grid, 2019"), None);
    }
}
