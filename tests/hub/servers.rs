//! Servers of the tests' own, all on loopback.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread;

use ccl_test_support::eventually;

/// It ends with its test.
pub struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).expect("it is our child");
    }
}

/// Starts a server on a free port, and gives the `127.0.0.1:PORT` that it logs.
fn listening(command: &mut Command, log: &Path) -> (Server, String) {
    let file = || File::options().create(true).append(true).open(log).expect("the log can be made");
    let child = command.stdin(Stdio::null()).stdout(file()).stderr(file()).spawn();
    let mut server =
        Server(child.unwrap_or_else(|error| panic!("{:?} cannot start: {error}", command.get_program())));
    let address = eventually("the server's address", || {
        let log = fs::read_to_string(log).expect("the log can be read");
        assert!(server.0.try_wait().is_ok_and(|status| status.is_none()), "the server ended: {log}");
        let rest = log.split_once("127.0.0.1:")?.1;
        Some(format!("127.0.0.1:{}", &rest[..rest.find(|c: char| !c.is_ascii_digit())?]))
    });
    (server, address)
}

/// A real static web server, and its URL.
pub fn web_server(folder: &Path) -> (Server, String) {
    let mut python = Command::new("python3");
    python.args(["-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory"]).arg(folder);
    let (server, address) = listening(&mut python, &folder.join("server.log"));
    (server, format!("http://{address}"))
}

/// The same over HTTPS, and its address. The folder has `certificate.pem` and `key.pem`.
pub fn tls_web_server(folder: &Path) -> (Server, String) {
    let script = "import http.server as h, ssl
server, tls = h.HTTPServer(('127.0.0.1', 0), h.SimpleHTTPRequestHandler), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
tls.load_cert_chain('certificate.pem', 'key.pem')
server.socket = tls.wrap_socket(server.socket, server_side=True)
print('%s:%d' % server.server_address)
server.serve_forever()";
    listening(Command::new("python3").args(["-u", "-c", script]).current_dir(folder), &folder.join("tls.log"))
}

/// A real OCI registry, and its address. `settings` is added to its config, whose last table is `http`.
pub fn registry(folder: &Path, settings: &str) -> (Server, String) {
    let (config, storage) = (folder.join("registry.yml"), folder.join("registry"));
    let yaml = format!(
        "version: 0.1\nstorage: {{filesystem: {{rootdirectory: {storage:?}}}}}\nhttp:\n  addr: '127.0.0.1:0'\n"
    );
    fs::write(&config, yaml + settings).expect("the config can be written");
    listening(Command::new("docker-registry").arg("serve").arg(config), &folder.join("registry.log"))
}

pub struct Exchange {
    pub path: String,
    /// In lower case.
    pub headers: String,
    stream: TcpStream,
}

/// A web server that misbehaves as it is told, and its address.
pub fn scripted(answer: impl Fn(&mut Exchange) -> io::Result<()> + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").expect("a port is free");
    let address = listener.local_addr().expect("it is bound").to_string();
    let answer = Arc::new(answer);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            // Many of these exchanges end with the client hanging up, as it should.
            thread::spawn(move || answer(&mut Exchange::read(stream)?));
        }
    });
    address
}

impl Exchange {
    fn read(stream: TcpStream) -> io::Result<Self> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let head = lines.collect::<Vec<_>>().join("\n");
        let path = head.split(' ').nth(1).ok_or(io::ErrorKind::UnexpectedEof)?.to_owned();
        Ok(Self { path, headers: head.to_lowercase(), stream })
    }

    /// `head` is the status, and any header lines.
    pub fn begin(&mut self, head: &str) -> io::Result<()> {
        write!(self.stream, "HTTP/1.1 {head}\r\nConnection: close\r\n\r\n")
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) -> io::Result<()> {
        self.begin(&format!("200 OK\r\nContent-Length: {}", body.as_ref().len()))?;
        self.stream.write_all(body.as_ref())
    }

    pub fn send_file_from(&mut self, folder: &Path) -> io::Result<()> {
        self.send(fs::read(folder.join(&self.path[1..]))?)
    }

    /// A body with no end: `bytes` at a time, with `pause` after each.
    pub fn flow(&mut self, bytes: usize, pause: std::time::Duration) -> io::Result<()> {
        self.begin("200 OK")?;
        loop {
            self.stream.write_all(&vec![b' '; bytes])?;
            thread::sleep(pause);
        }
    }
}
