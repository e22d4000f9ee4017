//! Reading a column's name by its words: `OSD.height [m]`, `Lcl Time`, `AltMSL`.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::role::{CAMERA, Entry, FILLERS, OTHER_THINGS, ROLES, Role};
use super::unit::Unit;

/// A longer title is a sentence.
const MAX_TITLE_BYTES: usize = 120;

static VOCABULARY: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lists = ROLES.iter().flat_map(|entry| [entry.names, entry.hints, entry.fillers]);
    let lists = lists.chain([FILLERS, CAMERA, OTHER_THINGS]);
    lists.flat_map(|list| list.split([' ', ',', '/', '-'])).chain(Unit::all_spellings()).collect()
});

/// How far a name can be trusted, the most first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// The options gave it.
    Flag,
    /// The format defines it, as GPX does `ele`.
    Format,
    Words,
    /// Enough for a question, but not to be read.
    Hint,
    /// The name is clear, but the cells are not.
    Unreadable,
}

/// What a column's name says.
#[derive(Clone, Debug)]
pub struct Name {
    pub role: Role,
    pub trust: Trust,
    /// The phrase of the role's that it holds, and that phrase's place in the table.
    pub phrase: &'static str,
    pub rank: usize,
    pub unit: Option<Unit>,
    /// It ends in brackets that hold no known unit.
    pub has_unknown_unit: bool,
    pub is_negated: bool,
    /// It is a phrase of the table with no more than a unit or brackets.
    pub is_plain: bool,
    /// Its other words.
    pub extras: Vec<(String, Extra)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Filler,
    Camera,
    /// An unknown word that only says where the value came from, as in `OSD.height`.
    Scope,
    /// An unknown word that may change the meaning, as in `wave_height`.
    Unknown,
}

struct Word {
    text: String,
    /// How many dots, colons and slashes come before it.
    part: usize,
    in_brackets: bool,
}

impl Name {
    /// The role that explains most of a title's words, if any does.
    pub fn of(title: &str) -> Option<Self> {
        let words = words(title);
        let readings = ROLES.iter().filter(|_| !words.is_empty()).flat_map(|entry| {
            let phrases = |list: &'static str, trust| list.split(", ").map(move |p| (p, trust));
            let phrases =
                phrases(entry.names, Trust::Words).chain(phrases(entry.hints, Trust::Hint));
            let words = &words;
            phrases.enumerate().filter_map(move |(rank, (phrase, trust))| {
                Self { phrase, rank, ..Self::given(entry.role, trust, None) }.matched(entry, words)
            })
        });
        // `height_agl` says more than `height`, and `alt_msl` more than `alt`.
        readings.min_by_key(|name| {
            let unknown = name.count(Extra::Unknown) + name.count(Extra::Scope);
            (unknown, name.count(Extra::Unknown), name.trust, name.extras.len(), name.is_bare())
        })
    }

    pub fn given(role: Role, trust: Trust, unit: Option<Unit>) -> Self {
        let (phrase, rank, has_unknown_unit, is_negated, extras) = Default::default();
        Self {
            role,
            trust,
            phrase,
            rank,
            unit,
            has_unknown_unit,
            is_negated,
            is_plain: true,
            extras,
        }
    }

    fn matched(mut self, entry: &Entry, words: &[Word]) -> Option<Self> {
        self.is_negated = self.phrase.starts_with('-');
        let slots = self.phrase.trim_start_matches('-').split(' ');
        let place = |slot: &str| words.iter().position(|w| slot.split('/').any(|s| s == w.text));
        let places: Vec<usize> = slots.map(place).collect::<Option<_>>()?;
        let last = *places.iter().max()?;

        let unit = |index: usize| entry.quantity.unit(&words[index].text);
        self.unit =
            (0..words.len()).rev().filter(|at| *at > 0 || places.contains(at)).find_map(unit);
        for (index, word) in words.iter().enumerate().filter(|(at, _)| !places.contains(at)) {
            let is_in = |list: &str| list.split_whitespace().any(|known| known == word.text);
            let extra = match () {
                _ if index > 0 && unit(index).is_some() => continue,
                _ if is_in(CAMERA) => Extra::Camera,
                _ if is_in(entry.fillers) || is_in(FILLERS) => Extra::Filler,
                _ if is_in(OTHER_THINGS) => return None,
                _ if word.part < words[last].part => Extra::Scope,
                _ if word.in_brackets && word.text.bytes().all(|b| b.is_ascii_digit()) => continue,
                _ if word.in_brackets => {
                    self.has_unknown_unit |= self.unit.is_none();
                    Extra::Scope
                }
                _ => Extra::Unknown,
            };
            self.is_plain &= word.in_brackets;
            self.extras.push((word.text.clone(), extra));
        }
        Some(self)
    }

    pub fn count(&self, kind: Extra) -> usize {
        self.extras.iter().filter(|(_, extra)| *extra == kind).count()
    }

    /// How many of its words of this kind `other` lacks.
    pub fn count_unshared(&self, kind: Extra, other: Option<&Self>) -> usize {
        let is_shared = |word: &str| other.is_some_and(|o| o.extras.iter().any(|(w, _)| w == word));
        self.extras.iter().filter(|(word, extra)| *extra == kind && !is_shared(word)).count()
    }

    pub fn is_exact(&self) -> bool {
        self.is_plain && self.trust <= Trust::Words
    }

    /// Whether it is an x, y or z, whose direction only a frame can tell.
    pub fn is_lettered(&self) -> bool {
        matches!(self.role, Role::X | Role::Y | Role::Z)
            && (self.phrase.is_empty() || self.phrase.ends_with(['x', 'y', 'z']))
    }

    pub fn is_cameras(&self) -> bool {
        matches!(self.role, Role::Heading | Role::Pitch) && self.count(Extra::Camera) > 0
    }

    /// Whether it is a height or an altitude that does not say above what.
    pub fn is_bare(&self) -> bool {
        let says_more = |(word, extra): &(String, Extra)| {
            *extra == Extra::Filler && self.role.entry().fillers.split(' ').any(|w| w == word)
        };
        matches!(self.phrase, "height" | "altitude" | "alt") && !self.extras.iter().any(says_more)
    }
}

/// The last unit of `role` among the words of `text`.
pub fn unit_in(text: &str, role: Role) -> Option<Unit> {
    words(text).iter().rev().find_map(|word| role.quantity().unit(&word.text))
}

/// Whether `title` holds any of the words in `list`.
pub fn has_word(title: &str, list: &str) -> bool {
    words(title).iter().any(|word| list.split(' ').any(|known| known == word.text))
}

/// Whether `title` is made of the words in `list` alone.
pub fn has_only_words(title: &str, list: &str) -> bool {
    let words = words(title);
    !words.is_empty() && words.iter().all(|word| list.split(' ').any(|known| known == word.text))
}

fn words(title: &str) -> Vec<Word> {
    if title.len() > MAX_TITLE_BYTES || !title.contains(char::is_alphabetic) {
        return Vec::new();
    }
    let spelt = [("°", " deg "), ("µ", "u"), ("μ", "u"), ("km/h", " kmh "), ("m/s", " mps ")];
    let title =
        spelt.iter().fold(title.to_owned(), |title, (sign, word)| title.replace(sign, word));
    // In `GPS(0):Lat` the brackets are not at the end, and hold no unit.
    let brackets =
        title.find(['(', '[']).filter(|_| !title.contains("):") && !title.contains("]."));
    let (name, brackets) = title.split_at(brackets.unwrap_or(title.len()));

    let parts = name.split(['.', ':', '/']).map(|part| (part, false)).chain([(brackets, true)]);
    let mut words = Vec::new();
    for (part, (text, in_brackets)) in parts.enumerate() {
        let runs = text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
        words.extend(runs.flat_map(split_run).map(|text| Word { text, part, in_brackets }));
    }
    words
}

/// Parts `gimbalpitchangle` into known words, or else `vpsHeight` at its capitals.
fn split_run(run: &str) -> Vec<String> {
    let letters: Vec<char> = run.chars().collect();
    let starts_word = |at: usize| {
        let next_is_small = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        letters[at].is_uppercase() && (!letters[at - 1].is_uppercase() || next_is_small)
    };
    let mut pieces = vec![String::new()];
    for (at, letter) in letters.iter().enumerate() {
        if at > 0 && starts_word(at) {
            pieces.push(String::new());
        }
        pieces.last_mut().into_iter().for_each(|piece| piece.extend(letter.to_lowercase()));
    }
    known_words(&pieces.concat()).unwrap_or_else(|| {
        let split = |piece: String| {
            let stem = piece.trim_end_matches(|c: char| c.is_ascii_digit());
            let numbered = || Some([known_words(stem)?, vec![piece[stem.len()..].into()]].concat());
            known_words(&piece).or_else(numbered).unwrap_or_else(|| vec![piece.clone()])
        };
        pieces.into_iter().flat_map(split).collect()
    })
}

/// The fewest known words that spell `text`. Single letters would spell too much, so one counts
/// only at the end of a longer word, as in `camx`.
fn known_words(text: &str) -> Option<Vec<String>> {
    let mut spellings: Vec<Option<Vec<&str>>> = vec![None; text.len() + 1];
    spellings[0] = Some(Vec::new());
    for end in 1..=text.len() {
        let ending_here = (0..end).filter_map(|start| {
            let (before, word) = (spellings[start].as_ref()?, text.get(start..end)?);
            let may_stand = word.len() > 1 || (end == text.len() && (start == 0 || start > 2));
            (may_stand && VOCABULARY.contains(word)).then(|| [before, &[word][..]].concat())
        });
        spellings[end] = ending_here.min_by_key(Vec::len);
    }
    let words = spellings.pop()?.filter(|words| !words.is_empty())?;
    Some(words.into_iter().map(String::from).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_by_their_words() {
        for (title, role, unit) in [
            ("OSD.height [ft]", Role::Height, "ft"),
            ("Lcl Time", Role::Time, ""),
            ("UTC DATE", Role::Date, ""),
            ("TimeUS", Role::Time, "us"),
            ("time_boot_ms", Role::Time, "ms"),
            ("Milliseconds", Role::Time, "ms"),
            ("AltMSL", Role::Elevation, ""),
            ("hMSL", Role::Elevation, ""),
            ("Height (MSL)", Role::Elevation, ""),
            ("altitude_above_seaLevel(feet)", Role::Elevation, "ft"),
            ("Altitude AGL (ft)", Role::Height, "ft"),
            ("__alt,ftagl", Role::Height, "ft"),
            ("RelHomeAlt", Role::Height, ""),
            ("latitudeE7", Role::Latitude, "e7"),
            ("LATITUDE N/S", Role::Latitude, ""),
            ("GPS(0):Long", Role::Longitude, ""),
            ("/position/longitude-deg", Role::Longitude, "deg"),
            ("gimbalpitchangle", Role::Pitch, ""),
            ("PLANE HEADING DEGREES TRUE (radians)", Role::Heading, "rad"),
            ("speed(m/s)", Role::Speed, "m/s"),
            ("camx", Role::X, ""),
            ("x_north", Role::Z, ""),
            ("X/Longitude", Role::Longitude, ""),
            ("shape_pt_sequence", Role::Order, ""),
        ] {
            let name = Name::of(title).expect(title);
            let read = (name.role, name.unit.map_or("", Unit::symbol), name.count(Extra::Unknown));
            assert_eq!((read, name.has_unknown_unit), ((role, unit, 0), false), "{title}");
        }
    }

    #[test]
    fn other_things_and_other_measures_have_no_role() {
        for title in [
            "HOME.latitude",
            "ref_lon",
            "bearingAccuracy",
            "OSD.heightMax [ft]",
            "ground_elevation",
            "pitch_rate",
            "geoidheight",
            "vx",
            "q_RS_x []",
            "twist.linear.x",
            "xm",
            "latency",
            "altimeter",
        ] {
            assert!(Name::of(title).is_none(), "{title}: {:?}", Name::of(title));
        }
    }
}
