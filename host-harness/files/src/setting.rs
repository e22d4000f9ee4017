//! How a message names an option without knowing how the program offers it.

use std::fmt::{self, Display};
use std::sync::OnceLock;

static SPELLER: OnceLock<fn(&Setting) -> String> = OnceLock::new();

/// An option that would settle a problem, perhaps with the value to give it.
///
/// A library prints one where it advises the user. It reads as the field to set, unless the program
/// has chosen its own spelling, such as a flag.
///
/// ```
/// # use cellcity_files::Setting;
/// assert_eq!(Setting::named("height_unit").to("ft").to_string(), "`height_unit = ft`");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// The field of the library's options.
    pub name: &'static str,
    /// The value to give it, if one is advised.
    pub value: Option<String>,
}

impl Setting {
    /// The option of this name.
    pub const fn named(name: &'static str) -> Self {
        Self { name, value: None }
    }

    /// The same option with a value.
    pub fn to(self, value: impl Display) -> Self {
        Self { value: Some(value.to_string()), ..self }
    }

    /// Chooses how every setting prints in this process. Only the first call counts.
    pub fn spell_with(speller: fn(&Self) -> String) {
        SPELLER.get_or_init(|| speller);
    }
}

impl Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (SPELLER.get(), &self.value) {
            (Some(spell), _) => f.write_str(&spell(self)),
            (None, Some(value)) => write!(f, "`{} = {value}`", self.name),
            (None, None) => write!(f, "`{}`", self.name),
        }
    }
}
