//! CSV as people save it, read a row at a time.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::{self, Display};
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use csv::{ByteRecord, ReaderBuilder};

use super::{Error, quoted};

/// The longest row of a sheet: 16 MiB, or about 400,000 vertices of WKT.
pub const MAX_ROW_BYTES: usize = 16 << 20;
/// The header must be among this many first lines.
const MAX_HEADER_LINE: u64 = 50;
const DELIMITERS: [u8; 4] = *b",;\t|";

/// A sheet's column names.
#[derive(Clone, Debug)]
pub struct Header(Vec<String>);

impl Header {
    fn parse(line: &[u8], delimiter: u8) -> Self {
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
    delimiter: u8,
    reader: csv::Reader<Lines<'a>>,
    record: ByteRecord,
    /// The mark of the first number that had one. No later number may use the other.
    decimal_mark: Cell<Option<char>>,
}

impl<'a> Sheet<'a> {
    /// Opens a file. See [`new`](Self::new).
    ///
    /// # Errors
    /// If it cannot be read, or has no such header.
    pub fn open(
        path: &Path,
        expected: &str,
        is_header: impl Fn(&Header) -> bool,
    ) -> Result<Self, Error> {
        Self::new(path, super::open(path)?, expected, is_header)
    }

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
        let mut lines = Lines { source: Box::new(source), line: 0, last: b'\n', row_bytes: 0 };
        let mut first_text = None;
        while lines.line < MAX_HEADER_LINE {
            let line = lines.next().map_err(|cause| Error::new(path, cause).at_line(lines.line))?;
            let Some(line) = line else { break };
            let found = DELIMITERS
                .map(|delimiter| (delimiter, Header::parse(&line, delimiter)))
                .into_iter()
                .filter(|(_, header)| is_header(header))
                .min_by_key(|(_, header)| std::cmp::Reverse(header.0.len()));
            if let Some((delimiter, header)) = found {
                return Ok(Self {
                    path: path.to_owned(),
                    header,
                    delimiter,
                    reader: parser(delimiter).from_reader(lines),
                    record: ByteRecord::new(),
                    decimal_mark: Cell::new(None),
                });
            }
            if first_text.is_none() && !text(&line).is_empty() {
                first_text = Some((lines.line, quoted(&text(&line))));
            }
        }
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

    /// The next row that is not blank.
    ///
    /// # Errors
    /// If it cannot be read, is longer than [`MAX_ROW_BYTES`], or has more cells than the header.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, Error> {
        loop {
            self.reader.get_mut().row_bytes = 0;
            match self.reader.read_byte_record(&mut self.record) {
                Ok(false) => return Ok(None),
                Ok(true) if self.record.iter().all(|cell| text(cell).is_empty()) => {}
                Ok(true) => break,
                Err(cause) => return Err(Row(self).error(cause)),
            }
        }
        let (row, columns) = (Row(self), self.header.0.len());
        if self.record.iter().skip(columns).any(|cell| !text(cell).is_empty()) {
            let cells = self.record.len();
            return Err(row.error(format!("has {cells} cells, but the header has {columns}")));
        }
        Ok(Some(row))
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

    /// A cell, trimmed. A missing one is empty.
    pub fn text(self, column: usize) -> Cow<'a, str> {
        text(self.0.record.get(column).unwrap_or_default())
    }

    /// A cell as a finite number, or `None` if it is empty.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal), or if it is no such number.
    pub fn number(self, column: usize) -> Result<Option<f64>, Error> {
        match self.decimal(column)?.replace('\u{2212}', "-").as_str() {
            "" => Ok(None),
            number => match number.parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(Some(number)),
                _ => Err(self.cell_error(column, "is not a number")),
            },
        }
    }

    /// A cell that starts with a number, with a decimal comma made a point: `12,5 m` is `12.5 m`.
    ///
    /// # Errors
    /// If its mark could be a thousands separator.
    pub fn decimal(self, column: usize) -> Result<Cow<'a, str>, Error> {
        let cell = self.text(column);
        let number = cell.trim_start_matches(['-', '+', '\u{2212}']);
        let number = number.split(|c| !matches!(c, '0'..='9' | '.' | ',')).next().unwrap_or("");
        let Some(at) = number.find(['.', ',']) else { return Ok(cell) };
        let (whole, mark, fraction) =
            (&number[..at], char::from(number.as_bytes()[at]), &number[at + 1..]);
        if fraction.contains(['.', ',']) {
            return Err(self.cell_error(column, "has thousands separators; save it without them"));
        }
        let could_group =
            fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        let ambiguous = match self.0.decimal_mark.get() {
            Some(usual) => could_group && mark != usual,
            None => could_group && mark == ',' && self.0.delimiter != b';',
        };
        if ambiguous {
            return Err(self.cell_error(
                column,
                "may have a decimal mark or a thousands separator; save the file with decimal points and no separators",
            ));
        }
        self.0.decimal_mark.set(self.0.decimal_mark.get().or(Some(mark)));
        Ok(if mark == ',' { cell.replacen(',', ".", 1).into() } else { cell })
    }

    /// An error at this row.
    pub fn error(self, cause: impl Display) -> Error {
        Error::new(&self.0.path, cause).at_line(self.line())
    }

    /// An error that names a column and quotes its cell. `cause` goes on from there: "is negative".
    pub fn cell_error(self, column: usize, cause: impl Display) -> Error {
        let name = self.0.header.0.get(column).map_or("", String::as_str);
        self.error(format_args!("{name} {} {cause}", quoted(&self.text(column))))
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

/// Hands the parser no more than a line at a time, so that the line count is that of its last row
/// and a row that never ends is stopped at the limit.
struct Lines<'a> {
    source: Box<dyn BufRead + 'a>,
    line: u64,
    last: u8,
    row_bytes: usize,
}

impl Lines<'_> {
    fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (mut line, mut piece) = (Vec::new(), [0; 1024]);
        self.row_bytes = 0;
        while !matches!(line.last(), Some(b'\r' | b'\n')) {
            match self.read(&mut piece)? {
                0 => break,
                len => line.extend(&piece[..len]),
            }
        }
        Ok((!line.is_empty()).then_some(line))
    }
}

impl Read for Lines<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let ready = self.source.fill_buf()?;
        let ready = &ready[..ready.len().min(out.len())];
        let end = ready.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
        let piece = &ready[..end.map_or(ready.len(), |end| end + 1)];
        let (Some(&first), Some(&last)) = (piece.first(), piece.last()) else { return Ok(0) };
        self.line += u64::from(self.last == b'\n' || (self.last == b'\r' && first != b'\n'));
        self.last = last;
        self.row_bytes += piece.len();
        if self.row_bytes > MAX_ROW_BYTES {
            return Err(io::Error::other(format!(
                "the row is longer than the limit of {} MiB; is a quote left open?",
                MAX_ROW_BYTES >> 20
            )));
        }
        let len = piece.len();
        out[..len].copy_from_slice(piece);
        self.source.consume(len);
        Ok(len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: impl Read) -> Result<Vec<[f64; 2]>, String> {
        let rows = || -> Result<_, Error> {
            let is_header = |header: &Header| header.find(&["roof_height"]).is_some();
            let source = crate::input::decoded(source);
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
    fn an_endless_row_is_refused_at_the_limit() {
        let error = read(b"x,roof_height\n\"".chain(io::repeat(b'1'))).unwrap_err();
        assert!(error.contains("line 2: the row is longer than the limit of 16 MiB"), "{error}");
    }
}
