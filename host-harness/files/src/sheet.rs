//! CSV as people save it, read a row at a time.

mod decimal;
mod lines;

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::{self, Display};
use std::io::BufRead;
use std::path::{Path, PathBuf};

use csv::{ByteRecord, ReaderBuilder};

pub use self::decimal::DecimalMarks;
use self::lines::Lines;
pub use self::lines::MAX_ROW_BYTES;
use super::words::count;
use super::{Error, quoted};

/// The header must be among this many first lines.
const MAX_HEADER_LINE: u64 = 50;
/// The most columns of a sheet, which is as many as a spreadsheet program has.
pub const MAX_COLUMNS: usize = 16_384;
/// What may part cells.
pub const DELIMITERS: [u8; 4] = *b",;\t|";

/// A sheet's column names.
#[derive(Clone, Debug)]
pub struct Header(Vec<String>);

impl Header {
    /// The cells of one line.
    pub fn parse(line: &[u8], delimiter: u8) -> Self {
        let mut record = ByteRecord::new();
        // Reading from a slice cannot fail, and neither can a flexible parser.
        let _ = parser(delimiter).from_reader(line).read_byte_record(&mut record);
        Self(record.iter().map(|name| text(name).into_owned()).collect())
    }

    /// The names as the file spells them.
    pub fn names(&self) -> &[String] {
        &self.0
    }

    /// The column of the first of `names` that is there. Letter case, spaces, `_` and `-` do not matter.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.chars()
                .filter(|&c| !c.is_whitespace() && c != '_' && c != '-')
                .flat_map(char::to_lowercase)
        }
        names.iter().find_map(|name| self.0.iter().position(|own| letters(own).eq(letters(name))))
    }
}

/// A table with a header. Cells may be parted by commas, semicolons, tabs or bars; titles above the
/// header and blank rows are passed over.
pub struct Sheet<'a> {
    path: PathBuf,
    header: Header,
    /// The line before the header, which may hold units.
    above_header: Header,
    header_line: u64,
    delimiter: u8,
    reader: csv::Reader<Lines<'a>>,
    record: ByteRecord,
    marks: RefCell<DecimalMarks>,
}

impl<'a> Sheet<'a> {
    /// Reads up to the first line that `is_header` accepts, which settles the delimiter too.
    /// `expected` describes those columns, for the error.
    ///
    /// # Errors
    /// If the source cannot be read, or has no such header.
    pub fn new(
        path: &Path,
        source: impl BufRead + 'a,
        expected: &str,
        is_header: impl Fn(&Header) -> bool,
    ) -> Result<Self, Error> {
        let mut lines = Lines::new(source);
        let (mut first_text, mut above) = (None, Vec::new());
        while lines.line < MAX_HEADER_LINE {
            let line = lines.next().map_err(|cause| Error::new(path, cause).at_line(lines.line))?;
            let Some(line) = line else { break };
            let found = DELIMITERS
                .map(|delimiter| (delimiter, Header::parse(&line, delimiter)))
                .into_iter()
                .filter(|(_, header)| is_header(header))
                .min_by_key(|(_, header)| std::cmp::Reverse(header.0.len()));
            if let Some((delimiter, header)) = found {
                if header.0.len() > MAX_COLUMNS {
                    let cause =
                        format!("has more columns than the limit of {}", count(MAX_COLUMNS));
                    return Err(Error::new(path, cause).at_line(lines.line));
                }
                lines.delimiter = Some(delimiter);
                return Ok(Self {
                    path: path.to_owned(),
                    header,
                    above_header: Header::parse(&above, delimiter),
                    header_line: lines.line,
                    delimiter,
                    reader: parser(delimiter).from_reader(lines),
                    record: ByteRecord::new(),
                    marks: DecimalMarks::new(delimiter).into(),
                });
            }
            if first_text.is_none() && !text(&line).is_empty() {
                first_text = Some((lines.line, quoted(&text(&line))));
            }
            if !text(&line).is_empty() {
                above = line;
            }
        }
        let expected = match lines.line {
            MAX_HEADER_LINE => format!("{expected} within the limit of {MAX_HEADER_LINE} lines"),
            _ => expected.into(),
        };
        Err(match first_text {
            Some((line, text)) => {
                Error::new(path, format!("expected a header with {expected}, but found {text}"))
                    .at_line(line)
            }
            None => Error::new(path, format!("is empty; expected a header with {expected}")),
        })
    }

    /// The column names.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The line before the header, which may hold units.
    pub fn above_header(&self) -> &Header {
        &self.above_header
    }

    /// The header's line, counted from 1.
    pub fn header_line(&self) -> u64 {
        self.header_line
    }

    /// The character between cells.
    pub fn delimiter(&self) -> u8 {
        self.delimiter
    }

    /// The next row that is not blank.
    ///
    /// # Errors
    /// If it cannot be read, is longer than [`MAX_ROW_BYTES`], leaves a quote open or has more
    /// cells than the header. After the last row, if a number that was read, such as `1.200`, may
    /// have a thousands separator: only the whole sheet can tell.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Error> {
        loop {
            self.reader.get_mut().row_bytes = 0;
            match self.reader.read_byte_record(&mut self.record) {
                Ok(false) => return self.check_marks().map(|()| None),
                Ok(true) if self.record.iter().all(|cell| text(cell).is_empty()) => {}
                Ok(true) => break,
                Err(cause) => {
                    let line = self.reader.get_ref().faulty_line();
                    return Err(Error::new(&self.path, cause).at_line(line));
                }
            }
        }
        let (row, columns) = (Row(self), self.header.0.len());
        if self.record.iter().skip(columns).any(|cell| !text(cell).is_empty()) {
            let cells = self.record.len();
            return Err(row.error(format!("has {cells} cells, but the header has {columns}")));
        }
        Ok(Some(row))
    }

    fn check_marks(&self) -> Result<(), Error> {
        match self.marks.borrow().ambiguous() {
            Some((line, column, cell)) => {
                Err(self.cell_error(line, column, cell, DecimalMarks::AMBIGUOUS))
            }
            None => Ok(()),
        }
    }

    fn cell_error(&self, line: u64, column: usize, cell: &str, cause: impl Display) -> Error {
        let name = self.header.0.get(column).map_or("", String::as_str);
        Error::new(&self.path, format_args!("{name} {} {cause}", quoted(cell))).at_line(line)
    }
}

impl fmt::Debug for Sheet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sheet").field("path", &self.path).finish_non_exhaustive()
    }
}

/// One row of a [`Sheet`].
#[derive(Clone, Copy, Debug)]
pub struct Row<'a>(&'a Sheet<'a>);

impl<'a> Row<'a> {
    /// The line that it ends on, counted from 1.
    pub fn line(self) -> u64 {
        self.0.reader.get_ref().line
    }

    /// How many cells it has.
    pub fn cell_count(self) -> usize {
        self.0.record.len()
    }

    /// A cell, trimmed. A missing one is empty.
    pub fn text(self, column: usize) -> Cow<'a, str> {
        text(self.0.record.get(column).unwrap_or_default())
    }

    /// A cell as the file has it, for text that is compared and may be in any encoding.
    pub fn bytes(self, column: usize) -> &'a [u8] {
        self.0.record.get(column).unwrap_or_default()
    }

    /// A cell as a finite number, or `None` if it is empty.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal), or if it is no such number.
    pub fn number(self, column: usize) -> Result<Option<f64>, Error> {
        let cell = self.decimal(column)?;
        if cell.is_empty() {
            return Ok(None);
        }
        match cell.parse::<f64>().or_else(|_| cell.replace('\u{2212}', "-").parse()) {
            Ok(number) if number.is_finite() => Ok(Some(number)),
            _ => Err(self.cell_error(column, "is not a number")),
        }
    }

    /// A cell that starts with a number, with a decimal comma made a point: `12,5 m` is `12.5 m`.
    ///
    /// # Errors
    /// If it has thousands separators. [`Sheet::next_row`] reports one that only may.
    pub fn decimal(self, column: usize) -> Result<Cow<'a, str>, Error> {
        let cell = self.0.marks.borrow_mut().read(column, self.line(), self.text(column));
        cell.map_err(|cause| self.cell_error(column, cause))
    }

    /// An error at this row.
    pub fn error(self, cause: impl Display) -> Error {
        Error::new(&self.0.path, cause).at_line(self.line())
    }

    /// An error that names a column and quotes its cell. `cause` goes on from there: "is negative".
    pub fn cell_error(self, column: usize, cause: impl Display) -> Error {
        self.0.cell_error(self.line(), column, &self.text(column), cause)
    }
}

fn parser(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

fn text(cell: &[u8]) -> Cow<'_, str> {
    match String::from_utf8_lossy(cell) {
        Cow::Borrowed(text) => text.trim().into(),
        Cow::Owned(text) => text.trim().to_owned().into(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read};

    use super::*;

    fn read(source: impl Read) -> Result<Vec<[f64; 2]>, String> {
        let rows = || -> Result<_, Error> {
            let is_header = |header: &Header| header.find(&["roof_height"]).is_some();
            let source = crate::Source::new(Path::new("a.csv"), source, u64::MAX)?.text();
            let mut sheet = Sheet::new(Path::new("a.csv"), source, "roof_height", is_header)?;
            let mut rows = Vec::new();
            while let Some(row) = sheet.next_row()? {
                rows.push([row.number(0)?.unwrap(), row.number(1)?.unwrap()]);
            }
            Ok(rows)
        };
        rows().map_err(|error| error.to_string())
    }

    #[test]
    fn every_way_of_saving_gives_the_same_rows() {
        let utf16 = "\u{feff}x\troof_height\r\n1.5\t2\r\n-3\t4.125\r\n".encode_utf16();
        let utf16: Vec<u8> = utf16.flat_map(u16::to_le_bytes).collect();
        for file in [
            b"x,roof_height\n1.5,2\n-3,4.125".as_slice(),
            b"\xef\xbb\xbfX,Roof Height\r\n\r\n1.5, 2\r\n,\r\n-3,4.125,\r\n",
            b"My town, caf\xe9;;\nsep=;\n\nx;ROOF_HEIGHT\n1,5;2\n-3;4,125\n",
            b"\"x\",\"roof_height\"\r\"1,5\",2\r-3,\"4,125\"\r",
            &utf16,
        ] {
            assert_eq!(read(file), Ok(vec![[1.5, 2.0], [-3.0, 4.125]]), "{}", file.escape_ascii());
        }
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        for (file, expected) in [
            (
                "t\r\nx,roof_height\r\n\r\n1,tall\r\n",
                "line 4: roof_height \"tall\" is not a number",
            ),
            ("x,roof_height\n1,NaN\n", "line 2: roof_height \"NaN\" is not a number"),
            ("x,roof_height\n1,5,2,5\n", "line 2: has 4 cells, but the header has 2"),
            ("x,roof_height\n\"1,234\",2\n", "line 2: x \"1,234\" may have a decimal mark"),
            ("x;roof_height\n1,5;1.234\n", "line 2: roof_height \"1.234\" may have a decimal mark"),
            ("x;roof_height\n1.234,5;1\n", "line 2: x \"1.234,5\" has thousands separators"),
            ("\na,b\n", "line 2: expected a header with roof_height, but found \"a,b\""),
            ("", "is empty"),
        ] {
            let error = read(file.as_bytes()).unwrap_err();
            assert!(error.starts_with(&format!("a.csv: {expected}")), "{error}");
        }
    }

    #[test]
    fn a_quote_left_open_is_refused_at_its_line() {
        let rows = |text: &str| read(format!("x,roof_height,note\r\n1,2,a\r\n{text}").as_bytes());
        for open in [
            "3,4,\"b",
            "3,4,\"b\"\"\n5,6,c\n",
            "3,4,\"b\n5,6,c\n7,8,\"d\"\n",
            "3,4,\"b\n5,6,\" c\"\n",
        ] {
            let error = rows(open).unwrap_err();
            assert!(error.starts_with("a.csv: line 3: a quote is never closed"), "{error}");
        }
        for note in ["\"b\r\n\"\"c\"\"\"", "12\" pipe", "\"b\" and c", "\"\"", "\"b\nc\" "] {
            assert_eq!(rows(&format!("3,4,{note}\n5,6,{note}")).map(|rows| rows.len()), Ok(3));
        }
    }

    #[test]
    fn the_order_of_the_rows_does_not_decide_what_is_ambiguous() {
        for (delimiter, rows, is_clear) in [
            (";", ["1.200;1", "2;50,5"], false),
            (";", ["1.200;1", "2,5;1"], false),
            (";", ["1,200;1", "2;1.5"], false),
            (";", ["1.200;1", "2;1"], true),
            (";", ["1,200;1", "2;1"], true),
            (";", ["48.855;1", "48.8551;2,5"], true),
            ("|", ["1,200|1", "2|1"], false),
            ("|", ["1,200|1", "2|1,5"], true),
        ] {
            for [first, second] in [rows, [rows[1], rows[0]]] {
                let file = format!("x{delimiter}roof_height\n{first}\n{second}");
                assert_eq!(read(file.as_bytes()).is_ok(), is_clear, "{file}");
            }
        }
    }

    #[test]
    fn a_header_too_late_or_too_wide_is_refused_with_the_limit() {
        let late = |titles| read(("title\n".repeat(titles) + "x,roof_height\n1,2").as_bytes());
        assert_eq!(late(49), Ok(vec![[1.0, 2.0]]));
        assert!(late(50).unwrap_err().contains("within the limit of 50 lines"));
        let wide = |more| read(format!("x,roof_height{}\n1,2", ",a".repeat(more)).as_bytes());
        assert_eq!(wide(16_382), Ok(vec![[1.0, 2.0]]));
        assert!(wide(16_383).unwrap_err().contains("more columns than the limit of 16,384"));
    }

    #[test]
    fn an_endless_row_is_refused_at_the_limit() {
        let error = read(b"x,roof_height\n\"".chain(io::repeat(b'1'))).unwrap_err();
        assert!(error.contains("line 2: the row is longer than the limit of 16 MiB"), "{error}");
    }
}
