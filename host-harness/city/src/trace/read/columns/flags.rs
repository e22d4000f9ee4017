//! What the user may say of a file's columns.

use std::str::FromStr;

use super::name::Name;
use super::role::{ROLES, Role};
use super::unit::Unit;
use crate::input::quoted;

/// Which column has a role, and in what unit. It is parsed from `ROLE=NAME[:UNIT]`, such as
/// `time=stamp:us`.
///
/// `NAME` may be a column's number, `none`, or empty to change only the unit. A `-` before the
/// unit, or in its place, reverses the sign. One role may be given a column and a unit separately.
#[derive(Clone, Debug, PartialEq)]
pub struct ColumnChoice {
    pub(super) role: Role,
    pub(super) title: String,
    pub(super) unit: Option<Unit>,
    pub(super) is_negated: bool,
}

impl FromStr for ColumnChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (role, rest) = text.split_once('=').ok_or("write ROLE=NAME or ROLE=NAME:UNIT")?;
        let roles = || ROLES.iter().filter(|entry| !entry.flag.is_empty());
        let is_named = |name: &str| name.eq_ignore_ascii_case(role.trim());
        let entry = roles().find(|e| is_named(e.flag) || e.names.split(", ").take(1).any(is_named));
        let entry = entry.ok_or_else(|| {
            let roles: Vec<_> = roles().map(|entry| entry.flag).collect();
            format!("{} is not a role; choose from {}", quoted(role), roles.join(", "))
        })?;
        // A title may have a colon of its own.
        let with_unit = rest.rsplit_once(':').and_then(|(title, unit)| {
            let (unit, is_negated) = unit.strip_prefix('-').map_or((unit, false), |u| (u, true));
            let known = entry.quantity.unit(unit);
            (known.is_some() || (is_negated && unit.is_empty()))
                .then_some((title, known, is_negated))
        });
        match with_unit.unwrap_or((rest, None, false)) {
            ("", None, false) => Err("name a column, or write none".into()),
            (title, unit, is_negated) => {
                Ok(Self { role: entry.role, title: title.into(), unit, is_negated })
            }
        }
    }
}

impl ColumnChoice {
    pub(in crate::trace) fn names_a_column_for(&self, role: Role) -> bool {
        self.role == role && !self.title.is_empty()
    }

    pub(super) fn is_none(&self) -> bool {
        self.title == "none"
    }

    /// Its column: spelt the same, or but for case, punctuation and a unit, or by number.
    pub(super) fn find(&self, titles: &[&str]) -> Option<usize> {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let wanted = letters(&self.title);
        let unbracketed = |title: &str| letters(title.split(['(', '[']).next().unwrap_or(title));
        let by_number = || self.title.parse::<usize>().ok()?.checked_sub(1);
        (titles.iter().position(|title| *title == self.title))
            .or_else(|| titles.iter().position(|title| letters(title) == wanted))
            .or_else(|| titles.iter().position(|title| unbracketed(title) == wanted))
            .or_else(|| by_number().filter(|&column| column < titles.len()))
    }
}

/// Where a file's x, y and z point. It is parsed from three words or their initials, such as
/// `north-east-down` or `ned`. The city's own is `east-up-south`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame([usize; 3]);

/// Each with the city's axis that it lies along, and whether it runs against that axis.
const DIRECTIONS: [(&str, Role, bool); 6] = [
    ("north", Role::Z, true),
    ("east", Role::X, false),
    ("south", Role::Z, false),
    ("west", Role::X, true),
    ("up", Role::Y, false),
    ("down", Role::Y, true),
];

impl FromStr for Frame {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_lowercase();
        let words: Vec<&str> = match text.len() {
            3 => text.split_inclusive(|_| true).collect(),
            _ => text.split(['-', ',', ' ']).collect(),
        };
        let find =
            |word: &&str| DIRECTIONS.iter().position(|(d, ..)| d == word || d[..1] == **word);
        let axes = words.iter().map(find).collect::<Option<Vec<_>>>();
        let spans_space = |axes: &[usize; 3]| {
            [Role::X, Role::Y, Role::Z].map(|role| axes.iter().any(|&a| DIRECTIONS[a].1 == role))
                == [true; 3]
        };
        let axes = axes.and_then(|axes| axes.try_into().ok()).filter(spans_space);
        axes.map(Self).ok_or_else(|| {
            "say where x, y and z point, as in north-east-down, ned or enu, with one word of \
             north and south, one of east and west, and one of up and down"
                .into()
        })
    }
}

impl Frame {
    /// The frame in a name such as `x_ned`.
    pub(super) fn named_in(name: &Name) -> Option<Self> {
        let mut words = name.extras.iter().map(|(word, _)| word.as_str());
        words.find(|word| matches!(*word, "ned" | "enu"))?.parse().ok()
    }

    /// Whether z is up and the axes are right-handed, so that a turn about y lowers the nose.
    pub(in crate::trace) fn pitches_down(self) -> bool {
        DIRECTIONS[self.0[2]].0 == "up"
            && self.yaw().is_some_and(|(_, anticlockwise)| anticlockwise)
    }

    /// The city's axis for one of the file's, and whether its sign changes.
    pub(super) fn map(self, role: Role) -> Option<(Role, bool)> {
        let axis = [Role::X, Role::Y, Role::Z].iter().position(|&own| own == role)?;
        let (_, role, is_negated) = DIRECTIONS[self.0[axis]];
        Some((role, is_negated))
    }

    /// Where z is vertical, a yaw turns from x towards y. This is the heading of x, and whether
    /// that turn is anticlockwise.
    pub(super) fn yaw(self) -> Option<(f64, bool)> {
        let [x, y, z] = self.0;
        (DIRECTIONS[z].1 == Role::Y).then(|| (90.0 * x as f64, (x + 1) % 4 != y))
    }
}
