//! The one way from a file to its bytes or its text.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Format, xml};

/// So much of a file's start tells its format.
pub(crate) const HEAD_BYTES: usize = 4096;
const BUFFER_BYTES: usize = 1 << 16;

/// An input, unpacked if it was packed with gzip, zstd or xz.
pub struct Source<'a> {
    path: PathBuf,
    head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

impl<'a> Source<'a> {
    /// Opens a file, which may hold `max_bytes` once it is unpacked.
    ///
    /// # Errors
    /// If it cannot be read, or its size shows that it is too large.
    pub fn open(path: &Path, max_bytes: u64) -> Result<Self, Error> {
        file_size(path, max_bytes)?;
        Self::new(path, File::open(path).map_err(|cause| Error::new(path, cause))?, max_bytes)
    }

    /// Takes bytes from anywhere, such as a pipe. `path` names them in errors.
    ///
    /// # Errors
    /// If their start cannot be read.
    pub fn new(path: &Path, bytes: impl Read + 'a, max_bytes: u64) -> Result<Self, Error> {
        let failed = |cause| Error::new(path, cause);
        let mut read_bytes = 0;
        let mut rest = inspected(unpacked(bytes).map_err(failed)?, move |bytes| {
            read_bytes += bytes.len() as u64;
            if read_bytes > max_bytes { Err(too_large(max_bytes)) } else { Ok(()) }
        });
        let head = take(&mut rest, HEAD_BYTES).map_err(failed)?;
        Ok(Self { path: path.to_owned(), head, rest: Box::new(rest) })
    }

    /// Its first 4 KiB.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// What it seems to be.
    pub fn format(&self) -> Format {
        Format::of(&self.path, &self.head)
    }

    /// All its bytes.
    pub fn bytes(self) -> impl Read + 'a {
        Cursor::new(self.head).chain(self.rest)
    }

    /// Its text in UTF-8, by its byte-order mark or else its XML declaration.
    ///
    /// In JSON and XML, bytes that fit no character become U+FFFD, so that a street's name in
    /// Latin-1 stops nothing. Elsewhere they pass unchanged, since they may tell two keys apart.
    pub fn text(self) -> impl BufRead + 'a {
        let is_markup = matches!(self.format(), Format::Json | Format::Xml);
        let encoding = is_markup.then(|| xml::declared_encoding(&self.head).unwrap_or(UTF_8));
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).utf8_passthru(!is_markup).bom_override(true).strip_bom(true);
        BufReader::with_capacity(BUFFER_BYTES, decoder.build(self.bytes()))
    }

    /// All of its [`text`](Self::text), with U+FFFD for what is not UTF-8.
    ///
    /// # Errors
    /// If it cannot be read, or is too large.
    pub fn into_string(self) -> Result<String, Error> {
        let (path, mut bytes) = (self.path.clone(), Vec::new());
        self.text().read_to_end(&mut bytes).map_err(|cause| Error::new(path, cause))?;
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
    }
}

impl fmt::Debug for Source<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("path", &self.path).finish_non_exhaustive()
    }
}

/// The size of a file, which is 0 for a pipe.
///
/// # Errors
/// If it is missing or larger than `max_bytes`.
pub fn file_size(path: &Path, max_bytes: u64) -> Result<u64, Error> {
    match path.metadata().map_err(|cause| Error::new(path, cause))?.len() {
        bytes if bytes > max_bytes => Err(Error::new(path, too_large(max_bytes))),
        bytes => Ok(bytes),
    }
}

fn too_large(max_bytes: u64) -> String {
    match max_bytes >> 20 {
        mib @ ..1024 => format!("is larger than the limit of {mib} MiB"),
        mib => format!("is larger than the limit of {} GiB", mib >> 10),
    }
}

// The crates that would make this choice each lose data: niffler 3.0 drops every xz stream but the
// first, autocompress 0.6 accepts a file that is cut short, and deko 0.6 takes "x y z" for zlib.
fn unpacked<'a>(mut packed: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let magic = take(&mut packed, 6)?;
    let whole = BufReader::with_capacity(BUFFER_BYTES, Cursor::new(magic.clone()).chain(packed));
    Ok(match magic[..] {
        [0x1f, 0x8b, 0x08, ..] => Box::new(Unpacker(flate2::bufread::MultiGzDecoder::new(whole))),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(Unpacker(zstd::Decoder::with_buffer(whole)?))
        }
        [0xfd, b'7', b'z', b'X', b'Z', 0] => {
            Box::new(Unpacker(liblzma::bufread::XzDecoder::new_multi_decoder(whole)))
        }
        _ => Box::new(whole),
    })
}

/// Says what a decoder's errors mean for the file.
struct Unpacker<R>(R);

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.0.read(out).map_err(|cause| {
            io::Error::other(format!("its packed data is damaged or cut short: {cause}"))
        })
    }
}

fn take(source: &mut impl Read, len: usize) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    source.take(len as u64).read_to_end(&mut start).map(|_| start)
}

/// A reader that shows its bytes to `inspect` as they pass, and fails if that does.
pub fn inspected(
    source: impl Read,
    inspect: impl FnMut(&mut [u8]) -> Result<(), String>,
) -> impl Read {
    struct Inspected<R, F>(R, F);

    impl<R: Read, F: FnMut(&mut [u8]) -> Result<(), String>> Read for Inspected<R, F> {
        fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
            let len = self.0.read(out)?;
            self.1(&mut out[..len]).map(|()| len).map_err(io::Error::other)
        }
    }
    Inspected(source, inspect)
}

#[cfg(test)]
mod tests {
    use super::*;

    type Packer = fn(&[u8]) -> Vec<u8>;

    const PACKERS: [Packer; 3] = [
        |bytes| {
            let mut encoder = flate2::read::GzEncoder::new(bytes, flate2::Compression::fast());
            take(&mut encoder, usize::MAX).unwrap()
        },
        |bytes| zstd::encode_all(bytes, 1).unwrap(),
        |bytes| liblzma::encode_all(bytes, 1).unwrap(),
    ];

    fn text_of(bytes: &[u8]) -> Result<String, Error> {
        Source::new(Path::new("a"), bytes, 1 << 20)?.into_string()
    }

    #[test]
    fn a_packed_file_is_read_whole_and_within_the_limit() {
        for pack in PACKERS {
            let joined = [pack("\u{feff}one ".as_bytes()), pack(b"two")].concat();
            assert_eq!(text_of(&joined).unwrap(), "one two");
            let cut = text_of(&joined[..joined.len() - 1]).unwrap_err();
            assert!(cut.cause().contains("cut short"), "{cut}");
            let large = pack(&vec![b' '; 2 << 20]);
            assert!(text_of(&large).unwrap_err().cause().contains("limit of 1 MiB"));
        }
    }

    #[test]
    fn text_that_starts_like_a_packed_file_is_text() {
        for text in ["", "\x1f", "x y z\n1 2 3\n", "BZh,size\n"] {
            assert_eq!(text_of(text.as_bytes()).unwrap(), text);
        }
    }

    #[test]
    fn only_markup_has_its_stray_bytes_replaced() {
        let text = |bytes: &[u8]| {
            take(&mut Source::new(Path::new("a"), bytes, 99).unwrap().text(), 99).unwrap()
        };
        assert_eq!(text(b"\xef\xbb\xbfcaf\xe9,1"), b"caf\xe9,1");
        assert_eq!(text(b"\xef\xbb\xbf[\"\xe9\"]"), "[\"\u{fffd}\"]".as_bytes());
        assert_eq!(text(b"\xff\xfe[\0\xe9\0]\0"), "[é]".as_bytes());
    }
}
