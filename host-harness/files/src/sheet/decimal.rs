//! Decimal points and decimal commas, and telling them from thousands separators.

use std::borrow::Cow;

/// What the numbers of a sheet have shown of its decimal mark. `1.200` can only be judged once
/// all are seen, or else the verdict would depend on the order of the rows.
#[derive(Debug)]
pub struct DecimalMarks {
    /// Semicolons part the cells where a comma is the decimal mark.
    expects_comma: bool,
    /// For each column, its points and its commas.
    columns: Vec<[Uses; 2]>,
}

#[derive(Clone, Debug, Default)]
struct Uses {
    /// Some number, such as `1.25`, has this mark where no separator could be.
    is_decimal: bool,
    /// The line and the text of the first number whose mark could be a separator.
    first_unclear: Option<(u64, String)>,
}

impl Uses {
    fn any(&self) -> bool {
        self.is_decimal || self.first_unclear.is_some()
    }
}

impl DecimalMarks {
    /// What to say of the number that [`ambiguous`](Self::ambiguous) finds.
    pub const AMBIGUOUS: &str = "may have a decimal mark or a thousands separator; save the file \
                                 with decimal points and no separators";

    /// For a sheet whose cells this character parts.
    pub fn new(delimiter: u8) -> Self {
        Self { expects_comma: delimiter == b';', columns: Vec::new() }
    }

    /// A cell that starts with a number, with a decimal comma made a point.
    pub fn read<'a>(
        &mut self,
        column: usize,
        line: u64,
        cell: Cow<'a, str>,
    ) -> Result<Cow<'a, str>, &'static str> {
        let number = cell.trim_start_matches(['-', '+', '\u{2212}']).as_bytes();
        let is_mark = |byte: &u8| matches!(byte, b'.' | b',');
        let length = number.iter().take_while(|&b| b.is_ascii_digit() || is_mark(b)).count();
        let Some(at) = number[..length].iter().position(is_mark) else { return Ok(cell) };
        let (is_comma, fraction) = (number[at] == b',', &number[at + 1..length]);
        if fraction.iter().any(is_mark) {
            return Err("has thousands separators; save it without them");
        }
        if self.columns.len() <= column {
            self.columns.resize(column + 1, Default::default());
        }
        let uses = &mut self.columns[column][usize::from(is_comma)];
        let has_exponent = matches!(number.get(length), Some(b'e' | b'E'))
            && matches!(number.get(length + 1), Some(b'0'..=b'9' | b'+' | b'-'));
        if fraction.len() == 3 && (1..=3).contains(&at) && number[0] != b'0' && !has_exponent {
            uses.first_unclear.get_or_insert_with(|| (line, cell.to_string()));
        } else {
            uses.is_decimal = true;
        }
        Ok(if is_comma { cell.replacen(',', ".", 1).into() } else { cell })
    }

    /// The line, column and text of the first number that neither its column nor the sheet settles.
    pub fn ambiguous(&self) -> Option<(u64, usize, &str)> {
        let settled_by_sheet = [0, 1].map(|mark| {
            let is_shown = self.columns.iter().any(|uses| uses[mark].is_decimal);
            !self.columns.iter().any(|uses| uses[1 - mark].any())
                && (is_shown || mark == 0 || self.expects_comma)
        });
        let unsettled = |column: usize, mark: usize| {
            let (own, other) = (&self.columns[column][mark], &self.columns[column][1 - mark]);
            let (line, text) = own.first_unclear.as_ref()?;
            let is_settled = settled_by_sheet[mark] || (own.is_decimal && !other.any());
            (!is_settled).then_some((*line, column, text.as_str()))
        };
        (0..self.columns.len()).flat_map(|c| [unsettled(c, 0), unsettled(c, 1)]).flatten().min()
    }
}
