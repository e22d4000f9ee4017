//! The four usage classes, from the words and codes that publishers use.

use crate::city::usage::{COMMERCIAL, OFFICE, PUBLIC, RESIDENTIAL, UNKNOWN};

/// The classes' names, by value.
pub const NAMES: [&str; 5] = ["commercial", "office", "residential", "public", "unknown"];

/// Parts of the labels of PLATEAU's code list. Homes come first, for a home with a shop in it.
const JAPANESE: [(&str, u8); 8] = [
    ("住宅", RESIDENTIAL),
    ("業務", OFFICE),
    ("事務所", OFFICE),
    ("商業", COMMERCIAL),
    ("宿泊", COMMERCIAL),
    ("官公庁", PUBLIC),
    ("文教", PUBLIC),
    ("供給処理", PUBLIC),
];

/// The class of a value, or of the first in a list that has one.
pub fn classify(text: &str) -> Option<u8> {
    text.split([';', ',']).find_map(|item| {
        let item = item.trim().to_lowercase().replace([' ', '-'], "_");
        let japanese = || JAPANESE.iter().find(|(label, _)| item.contains(label));
        word(&item).or_else(|| code(&item)).or_else(|| Some(japanese()?.1))
    })
}

/// The contract's own numbers, which only a field that is called usage can be trusted to hold.
pub fn numbered(text: &str) -> Option<u8> {
    let number = text.parse::<f64>().ok()?;
    (COMMERCIAL..=UNKNOWN).find(|&class| f64::from(class) == number)
}

/// Values of OpenStreetMap's and Overture's tags, and of the Dutch register.
fn word(word: &str) -> Option<u8> {
    Some(match word {
        "commercial" | "retail" | "shop" | "supermarket" | "kiosk" | "mall" | "marketplace"
        | "department_store" | "hotel" | "motel" | "hostel" | "guest_house" | "restaurant"
        | "cafe" | "bar" | "pub" | "fast_food" | "nightclub" | "casino" | "cinema" | "theatre"
        | "entertainment" | "winkelfunctie" | "logiesfunctie" => COMMERCIAL,
        "office" | "offices" | "bank" | "kantoorfunctie" => OFFICE,
        "residential" | "apartments" | "apartment" | "house" | "detached" | "terrace"
        | "semidetached_house" | "semi" | "bungalow" | "cabin" | "dormitory" | "farm"
        | "houseboat" | "static_caravan" | "stilt_house" | "dwelling_house" | "ger" | "trullo"
        | "woonfunctie" => RESIDENTIAL,
        "public"
        | "civic"
        | "government"
        | "townhall"
        | "courthouse"
        | "police"
        | "library"
        | "fire_station"
        | "post_office"
        | "community_centre"
        | "museum"
        | "education"
        | "school"
        | "kindergarten"
        | "college"
        | "university"
        | "medical"
        | "hospital"
        | "clinic"
        | "train_station"
        | "transportation"
        | "religious"
        | "place_of_worship"
        | "church"
        | "chapel"
        | "cathedral"
        | "mosque"
        | "synagogue"
        | "temple"
        | "shrine"
        | "monastery"
        | "stadium"
        | "sports_hall"
        | "sports_centre"
        | "onderwijsfunctie"
        | "gezondheidszorgfunctie"
        | "bijeenkomstfunctie"
        | "sportfunctie" => PUBLIC,
        _ => return None,
    })
}

fn code(text: &str) -> Option<u8> {
    // The German cadastre's building functions, which its LoD2 models carry.
    if let Some(function) = text.strip_prefix("31001_") {
        return match function.parse().ok()? {
            1000..2000 => Some(RESIDENTIAL),
            2020..2050 => Some(OFFICE),
            2010 | 2050..2100 => Some(COMMERCIAL),
            3000..4000 => Some(PUBLIC),
            _ => None,
        };
    }
    // PLATEAU's Building_usage. A table that has gaps may hold its codes as 411.0.
    match text.trim_end_matches(".0").parse().ok()? {
        401 => Some(OFFICE),
        402..=404 => Some(COMMERCIAL),
        411..=415 => Some(RESIDENTIAL),
        421 | 422 | 452 => Some(PUBLIC),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_codes_and_labels_have_their_classes() {
        for (class, values) in [
            (
                Some(COMMERCIAL),
                &["Retail", "403", "商業系複合施設", "31001_2071", "roof;hotel"][..],
            ),
            (Some(OFFICE), &["office", "401", "業務施設", "31001_2020"]),
            (Some(RESIDENTIAL), &["semidetached house", "411.0", "店舗等併用住宅", "31001_1000"]),
            (Some(PUBLIC), &["fire-station", "422", "文教厚生施設", "31001_3021"]),
            (None, &["yes", "industrial", "441", "461", "31001_2463", "1000", "2", ""]),
        ] {
            values.iter().for_each(|value| assert_eq!(classify(value), class, "{value}"));
        }
    }
}
