//! HTTP/1.1, with one request to a connection.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

const LARGEST_HEAD: u64 = 64 << 10;
const LARGEST_BODY: u64 = 32 << 20;
const PATIENCE: Duration = Duration::from_secs(30);
/// The page loads nothing from elsewhere, and no other page may frame or embed what is served.
const POLICY: &str = "Content-Security-Policy: default-src 'self'; img-src 'self' data:; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'\r\nCross-Origin-Resource-Policy: same-origin\r\n\
    X-Content-Type-Options: nosniff\r\nReferrer-Policy: same-origin\r\nCache-Control: no-store\r\n";

pub struct Head {
    pub method: String,
    pub path: String,
    query: String,
    headers: Vec<(String, String)>,
}

pub enum Body {
    Bytes(Vec<u8>),
    /// Sent from its start.
    File(File),
}

pub struct Response {
    pub status: u16,
    pub media_type: &'static str,
    pub body: Body,
}

impl Head {
    /// None if nothing came, as on a connection that a browser opened ahead of need.
    pub fn read(reader: &mut BufReader<&TcpStream>) -> io::Result<Option<Self>> {
        reader.get_ref().set_read_timeout(Some(PATIENCE))?;
        if !reader.fill_buf().is_ok_and(|bytes| !bytes.is_empty()) {
            return Ok(None);
        }
        let (mut bytes, mut limited) = (Vec::new(), reader.take(LARGEST_HEAD));
        while limited.read_until(b'\n', &mut bytes)? > "\r\n".len() {}
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&bytes).map_err(io::Error::other)?.is_partial() {
            return Err(io::Error::other("its head is cut short, or larger than 64 KiB"));
        }
        let target = request.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let owned = |header: &httparse::Header| (header.name.into(), String::from_utf8_lossy(header.value).into());
        let (method, headers) =
            (request.method.unwrap_or_default().into(), request.headers.iter().map(owned).collect());
        Ok(Some(Self { method, path: path.into(), query: query.into(), headers }))
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        form_urlencoded::parse(self.query.as_bytes()).find(|(found, _)| found == name).map(|(_, value)| value.into())
    }

    pub fn read_body(&self, reader: &mut BufReader<&TcpStream>) -> io::Result<Vec<u8>> {
        if self.header("transfer-encoding").is_some() {
            return Err(io::Error::other("its body needs a Content-Length"));
        }
        let length: u64 = self.header("content-length").unwrap_or("0").parse().map_err(io::Error::other)?;
        if length > LARGEST_BODY {
            return Err(io::Error::other(format!("its body is larger than {} MiB", LARGEST_BODY >> 20)));
        }
        if self.header("expect").is_some() {
            reader.get_mut().write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        let mut body = vec![0; length as usize];
        reader.read_exact(&mut body)?;
        Ok(body)
    }
}

impl Response {
    /// Has the media type that goes with a file's name.
    pub fn of(name: &str, body: Body) -> Self {
        let media_type = match name.rsplit('.').next().unwrap_or_default() {
            "html" => "text/html; charset=utf-8",
            "js" => "text/javascript; charset=utf-8",
            "css" => "text/css; charset=utf-8",
            "csv" => "text/csv; charset=utf-8",
            "json" => "application/json",
            "xml" => "application/xml",
            "zip" => "application/zip",
            _ => "application/octet-stream",
        };
        Self { status: 200, media_type, body }
    }

    pub fn send(self, mut stream: &TcpStream) -> io::Result<()> {
        let Self { status, media_type, body } = self;
        let length = match &body {
            Body::Bytes(bytes) => bytes.len() as u64,
            Body::File(file) => file.metadata()?.len(),
        };
        let challenge = if status == 401 { "WWW-Authenticate: Bearer\r\n" } else { "" };
        let head = format!(
            "HTTP/1.1 {status} \r\nContent-Type: {media_type}\r\nContent-Length: {length}\r\n\
             Connection: close\r\n{challenge}{POLICY}\r\n"
        );
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.write_all(head.as_bytes())?;
        match body {
            Body::Bytes(bytes) => stream.write_all(&bytes)?,
            Body::File(mut file) => drop(io::copy(&mut file, &mut stream)?),
        }
        // Closing with a refused body unread would reset the connection, and lose the answer.
        stream.shutdown(Shutdown::Write)?;
        io::copy(&mut stream.take(2 * LARGEST_BODY), &mut io::sink()).map(drop)
    }
}
