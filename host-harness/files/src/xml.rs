//! XML as a stream of elements, within the limits.

use std::io::{self, BufRead, Read};
use std::path::Path;

use encoding_rs::Encoding;
use quick_xml::XmlVersion;
use quick_xml::escape::unescape;
pub use quick_xml::events::BytesStart as Tag;
use quick_xml::events::Event;

use crate::Error;
use crate::limits::{self, MAX_DEPTH, MAX_PIECE_BYTES};

/// Takes elements by their local names. Publishers choose their own prefixes.
pub trait Handler {
    /// Whether to look inside it. If not, it is not closed either.
    fn open(&mut self, name: &str, tag: &Tag<'_>, line: u64) -> Result<bool, String>;

    /// `text` is what it holds after its last child.
    fn close(&mut self, name: &str, text: &str) -> Result<(), String>;
}

/// The trimmed value of a tag's attribute, whatever its prefix.
pub fn attribute(tag: &Tag<'_>, local_name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let mut attributes = attributes.with_checks(false).map_while(Result::ok);
    let found = attributes.find(|found| found.key.local_name().as_ref() == local_name)?;
    // A bare & is common in a URL.
    let value = found.normalized_value(XmlVersion::Implicit1_0);
    Some(value.as_ref().unwrap_or(&found.value).trim().to_owned())
}

/// Hands every element of `text` to `handler`.
///
/// Entities that a document defines are never expanded, and nothing outside it is fetched.
///
/// # Errors
/// If it is not XML or is past a limit, or as `handler` says.
pub fn walk(path: &Path, text: impl BufRead, handler: &mut impl Handler) -> Result<(), Error> {
    let mut reader =
        quick_xml::Reader::from_reader(CountingReader { text, line: 1, piece_bytes: 0 });
    reader.config_mut().expand_empty_elements = true;
    // Some devices leave the & in a track's name unescaped.
    reader.config_mut().allow_dangling_amp = true;
    let (mut buffer, mut content) = (Vec::new(), String::new());
    // While the depth is at least `ignored_from`, the handler hears nothing.
    let (mut depth, mut ignored_from) = (0_usize, usize::MAX);
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer);
        let counted = reader.get_mut();
        let line = counted.line;
        let failed = |cause: String| Error::new(path, cause).at_line(line);
        let event = event.map_err(|cause| match cause {
            quick_xml::Error::Io(cause) => failed(cause.to_string()),
            cause => failed(format!("is not valid XML: {cause:.200}", cause = cause.to_string())),
        })?;
        match event {
            Event::Start(_) if depth == MAX_DEPTH => return Err(failed(limits::too_deep())),
            Event::Start(tag) => {
                depth += 1;
                if depth < ignored_from
                    && !handler.open(tag.local_name().as_ref(), &tag, line).map_err(failed)?
                {
                    ignored_from = depth;
                }
            }
            Event::End(tag) => {
                if depth < ignored_from {
                    handler.close(tag.local_name().as_ref(), content.trim()).map_err(failed)?;
                } else if depth == ignored_from {
                    ignored_from = usize::MAX;
                }
                depth = depth.saturating_sub(1);
            }
            Event::Eof if depth > 0 => {
                return Err(failed("the XML ends early; is the file cut short?".into()));
            }
            Event::Eof => return Ok(()),
            other => {
                match other {
                    _ if depth >= ignored_from => {}
                    Event::Text(text) => content.push_str(&text.into_inner()),
                    Event::CData(text) => content.push_str(&text.into_inner()),
                    Event::GeneralRef(name) => {
                        let reference = format!("&{};", &*name);
                        content.push_str(unescape(&reference).as_deref().unwrap_or(&reference));
                    }
                    _ => {}
                }
                continue;
            }
        }
        content.clear();
        counted.piece_bytes = 0;
    }
}

/// The encoding that a document declares. If that can be read as ASCII, it is never UTF-16.
pub(crate) fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let Event::Decl(declaration) = quick_xml::Reader::from_reader(head).read_event().ok()? else {
        return None;
    };
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

pub(crate) fn root_element(start: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(Some(start).filter(|text| text.starts_with('<'))?);
    loop {
        match reader.read_event().ok()? {
            Event::Start(root) | Event::Empty(root) => {
                return Some(root.local_name().into_inner().into());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Counts lines, and the bytes since the last tag.
struct CountingReader<R> {
    text: R,
    line: u64,
    piece_bytes: usize,
}

impl<R: BufRead> Read for CountingReader<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(out)?;
        self.consume(len);
        Ok(len)
    }
}

impl<R: BufRead> BufRead for CountingReader<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.piece_bytes > MAX_PIECE_BYTES {
            return Err(io::Error::other(limits::too_long("a tag or text", MAX_PIECE_BYTES)));
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, len: usize) {
        // These bytes are in the buffer, so nothing is read.
        if let (1.., Ok(ready)) = (len, self.text.fill_buf()) {
            self.line += ready[..len].iter().filter(|&&byte| byte == b'\n').count() as u64;
        }
        self.piece_bytes += len;
        self.text.consume(len);
    }
}
