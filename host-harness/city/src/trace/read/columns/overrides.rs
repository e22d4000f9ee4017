//! Applying the user's choices to the names of a file's columns.

use super::flags::{ColumnChoice, Frame};
use super::name::{Extra, Name, Trust, unit_in};
use super::role::{DEGREES, METRES, Role};
use crate::input::quoted;
use crate::input::words::quoted_list;
use crate::trace::read::settings::COLUMN;

/// The flags that bear on how columns are read.
#[derive(Clone, Copy, Debug)]
pub struct Overrides<'a> {
    pub columns: &'a [ColumnChoice],
    pub frame: Option<Frame>,
    pub ignores_times: bool,
    pub knows_ground: bool,
}

impl Overrides<'_> {
    /// What each column means, by its own name or by the flags.
    pub fn names(
        &self,
        titles: &[&str],
        own: impl Iterator<Item = Option<Name>>,
    ) -> Vec<(usize, Name)> {
        let mut names: Vec<_> =
            own.enumerate().filter_map(|(at, name)| Some((at, name?))).collect();
        for choice in self.columns.iter().filter(|choice| !choice.title.is_empty()) {
            let column = choice.find(titles).filter(|_| !choice.is_none());
            let own =
                names.iter().find(|(at, _)| Some(*at) == column).map(|(_, name)| name.clone());
            names.retain(|(at, name)| {
                let is_replaced =
                    column.is_some() && name.role.is_vertical() && choice.role.is_vertical();
                // Times may give the order and still be the times.
                let is_shared = choice.role == Role::Order && name.role == Role::Time;
                let is_taken = (Some(*at) == column && !is_shared) || is_replaced;
                name.role != choice.role && (name.trust == Trust::Flag || !is_taken)
            });
            names.extend(column.map(|column| {
                let own = own.filter(|own| own.role.quantity() == choice.role.quantity());
                let unit =
                    own.as_ref().map_or(unit_in(titles[column], choice.role), |own| own.unit);
                let name = Name::given(choice.role, Trust::Flag, unit);
                match own.filter(|own| own.role == choice.role) {
                    Some(own) => {
                        (column, Name { trust: Trust::Flag, has_unknown_unit: false, ..own })
                    }
                    None => (column, name),
                }
            }));
        }
        for (_, name) in &mut names {
            let role = name.role;
            for choice in self.columns.iter().filter(|choice| choice.role == role) {
                name.unit = choice.unit.or(name.unit);
                name.has_unknown_unit &= choice.unit.is_none();
                name.is_negated ^= choice.is_negated;
            }
            // `north` and `down` say where they point, whatever the frame.
            let frame = self.frame.or_else(|| Frame::named_in(name));
            let mapped =
                frame.and_then(|frame| frame.map(name.role)).filter(|_| name.is_lettered());
            if let Some((role, is_negated)) = mapped {
                (name.role, name.is_negated) = (role, name.is_negated ^ is_negated);
            }
        }
        let is_about_time = |role| matches!(role, Role::Time | Role::Date | Role::Speed);
        names.retain(|(_, name)| !(self.ignores_times && is_about_time(name.role)));
        names
    }

    /// The first position column of a header, if it has a pair with at most `unknown_words` each.
    pub fn position(&self, titles: &[&str], unknown_words: usize) -> Option<(usize, Role)> {
        let names = self.names(titles, titles.iter().map(|title| Name::of(title)));
        let find = |role: Role| {
            let fits =
                |name: &Name| name.role == role && name.count(Extra::Unknown) <= unknown_words;
            names.iter().find(|(_, name)| fits(name)).map(|&(column, _)| (column, role))
        };
        [DEGREES, METRES].iter().find_map(|&[first, second]| find(second).and(find(first)))
    }
}

pub fn check_choices(choices: &[ColumnChoice], titles: &[&str]) -> Result<(), String> {
    for (index, choice) in choices.iter().enumerate() {
        let role = choice.role.flag();
        let parts = |c: &ColumnChoice| [!c.title.is_empty(), c.unit.is_some(), c.is_negated];
        let repeats = |earlier: &ColumnChoice| {
            earlier.role == choice.role
                && parts(earlier).into_iter().zip(parts(choice)).any(|(one, other)| one && other)
        };
        if choices[..index].iter().any(repeats) {
            return Err(format!("{COLUMN} gives {role} twice"));
        }
        if !choice.title.is_empty() && !choice.is_none() && choice.find(titles).is_none() {
            let units =
                Some(choice.role.quantity().symbols()).filter(|_| choice.title.contains(':'));
            return Err(format!(
                "has no column {} for {COLUMN} {role}; it has {}{}",
                quoted(&choice.title),
                quoted_list(titles.iter(), 40),
                units.map_or(String::new(), |units| format!(". The units of {role} are {units}")),
            ));
        }
    }
    Ok(())
}
