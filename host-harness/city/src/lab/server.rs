//! Serves a site from memory, to this machine alone: one request for each connection.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use super::assets::media_type;
use super::site::Site;

/// A browser sends localhost the cookies of every local program, so a head can be long.
const MAX_HEAD_BYTES: u64 = 64 * 1024;
const MAX_HEADERS: usize = 100;
const TIMEOUT: Duration = Duration::from_secs(60);
const RETRY_AFTER: Duration = Duration::from_millis(50);

/// The two cross-origin policies let a worker time its jobs in microseconds.
const FIXED_HEADERS: &str = "\
    Allow: GET, HEAD\r\n\
    Cache-Control: no-store\r\n\
    Connection: close\r\n\
    Cross-Origin-Embedder-Policy: require-corp\r\n\
    Cross-Origin-Opener-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\n";

/// A port of 127.0.0.1.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
}

impl Server {
    /// Listens on `port`, or on any free one if that is 0.
    ///
    /// # Errors
    /// If the port is taken or forbidden.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self { address: listener.local_addr()?, listener })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers requests until the process ends.
    pub fn serve(&self, site: &Site) -> ! {
        thread::scope(|scope| {
            loop {
                let accepted = self.listener.accept().and_then(|(stream, _)| {
                    thread::Builder::new().spawn_scoped(scope, move || answer(&stream, site))
                });
                // Running out of threads or descriptors passes, as connections end.
                if accepted.is_err() {
                    thread::sleep(RETRY_AFTER);
                }
            }
        })
    }
}

fn answer(mut stream: &TcpStream, site: &Site) -> io::Result<()> {
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.set_write_timeout(Some(TIMEOUT))?;
    let mut head = Vec::new();
    let mut reader = BufReader::new(stream.take(MAX_HEAD_BYTES));
    while reader.read_until(b'\n', &mut head)? > b"\r\n".len() {}

    let (status, media_type, body) = match find(&head, site) {
        Ok((path, body)) => ("200 OK", media_type(path), body),
        Err(status) => (status, "text/plain", status.as_bytes()),
    };
    let length = body.len();
    let reply = format!(
        "HTTP/1.1 {status}\r\n{FIXED_HEADERS}Content-Type: {media_type}\r\nContent-Length: {length}\r\n\r\n"
    );
    stream.write_all(reply.as_bytes())?;
    if head.starts_with(b"HEAD ") { Ok(()) } else { stream.write_all(body) }
}

/// The file that a request asks for, or the status that refuses it.
fn find<'a>(head: &[u8], site: &'a Site) -> Result<(&'a str, &'a [u8]), &'static str> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(head).is_ok_and(|parsed| parsed.is_complete()) {
        return Err("400 Bad Request");
    }
    // Another site's page could otherwise read the city, by pointing its own name at 127.0.0.1.
    let host = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case("host"));
    let name = host.and_then(|host| host.value.split(|&byte| byte == b':').next());
    if !name.is_some_and(|name| name == b"127.0.0.1" || name.eq_ignore_ascii_case(b"localhost")) {
        return Err("403 Forbidden: ask for 127.0.0.1 or localhost");
    }
    if !matches!(request.method, Some("GET" | "HEAD")) {
        return Err("405 Method Not Allowed");
    }
    let path = match request.path.and_then(|target| target.split('?').next()) {
        Some("/") => Some("index.html"),
        path => path.and_then(|path| path.strip_prefix('/')),
    };
    let file = path.and_then(|path| site.files.get_key_value(path));
    file.map(|(&path, bytes)| (path, &**bytes)).ok_or("404 Not Found")
}
