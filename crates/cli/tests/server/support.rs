use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{
    self, HandshakeError, Message, WebSocket, client::IntoClientRequest, http::HeaderName,
};

/// Only so that a broken test ends.
const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Server {
    pub process: Child,
    pub address: String,
    folder: TempDir,
}

impl Server {
    pub fn start(flags: &str) -> Self {
        Self::start_after("true", flags)
    }

    /// Runs a shell command first, such as `ulimit`. With `set --` it names a program to start the server through.
    pub fn start_after(preparation: &str, flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (process, address) = launch(&folder, preparation, flags);
        Self { process, address, folder }
    }

    pub fn restart(&mut self) {
        self.process.wait().unwrap();
        (self.process, self.address) = launch(&self.folder, "true", "");
    }

    pub fn db(&self) -> PathBuf {
        self.folder.path().join("games.db")
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(self.pid(), signal).unwrap();
    }

    /// The whole log, once it holds `text`.
    pub fn log_with(&self, text: &str) -> String {
        eventually(text, || {
            Some(fs::read_to_string(self.folder.path().join("log")).unwrap()).filter(|log| log.contains(text))
        })
    }

    pub fn tcp(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream.set_nodelay(true).unwrap();
        stream
    }

    /// A WebSocket, or the status with which the handshake was refused.
    pub fn open(&self, query: &str, headers: &[(&'static str, &str)]) -> Result<Client, u16> {
        self.open_at(&format!("/?{query}"), headers)
    }

    pub fn open_at(&self, path: &str, headers: &[(&'static str, &str)]) -> Result<Client, u16> {
        let mut request = format!("ws://{}{path}", self.address).into_client_request().unwrap();
        for (name, value) in headers {
            request.headers_mut().insert(HeaderName::from_static(name), value.parse().unwrap());
        }
        match tungstenite::client(request, self.tcp()) {
            Ok((socket, _)) => Ok(Client(socket)),
            Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
                Err(response.status().as_u16())
            }
            Err(error) => panic!("{error}"),
        }
    }

    pub fn connect(&self, client: &str, query: &str) -> Client {
        self.open(query, &[]).unwrap().hello(client)
    }

    /// An agent that has been given its seat.
    pub fn agent(&self, query: &str) -> Client {
        let mut agent = self.connect("agent", query);
        agent.expect("setup");
        agent
    }

    /// Two agents in a game, which have both read its first state.
    pub fn pair(&self, query: &str) -> [Client; 2] {
        let mut pair = [self.agent(query), self.agent(query)];
        for agent in &mut pair {
            agent.expect("state");
        }
        pair
    }

    /// Plays a whole game between two new agents, and returns its `game_over`.
    pub fn play_one(&self, query: &str) -> Value {
        play_out(&mut [
            self.agent(&format!("{query}&games=1&name=ada")),
            self.agent(&format!("{query}&games=1&name=bob")),
        ])
        .unwrap()
    }

    /// The status, the head in lower case, and the body.
    pub fn request(&self, line: &str, headers: &str, body: &str) -> (u16, String, String) {
        let mut stream = self.tcp();
        write!(stream, "{line} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        let mut answer = String::new();
        // A refused body may be answered with a reset after the response.
        let _ = stream.read_to_string(&mut answer);
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.to_lowercase(), body.to_owned())
    }

    pub fn get(&self, path: &str) -> (u16, Value) {
        let (status, _, body) = self.request(&format!("GET {path}"), "", "");
        (status, serde_json::from_str(&body).unwrap_or_else(|_| panic!("{path}: {body}")))
    }

    pub fn metric(&self, name: &str) -> u64 {
        let (_, _, text) = self.request("GET /metrics", "", "");
        text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).unwrap()
    }
}

fn launch(folder: &TempDir, preparation: &str, flags: &str) -> (Child, String) {
    let mut process = Command::new("sh")
        .args([
            "-c",
            &format!(
                "{preparation} && exec \"$@\" \"$0\" serve --listen 127.0.0.1:0 --db games.db --pause-ms 0 {flags}"
            ),
        ])
        .arg(env!("CARGO_BIN_EXE_uttt"))
        .current_dir(folder)
        .env_clear()
        .stdout(Stdio::piped())
        .stderr(File::create(folder.path().join("log")).unwrap())
        .spawn()
        .unwrap();
    let mut line = String::new();
    BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    (process, line.trim().strip_prefix("listening on http://").expect("the server did not start").to_owned())
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

pub struct Client(pub WebSocket<TcpStream>);

impl Client {
    pub fn hello(mut self, client: &str) -> Self {
        self.send(json!({ "client": client }));
        self
    }

    pub fn send(&mut self, message: impl ToString) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    pub fn play(&mut self, x: u8, y: u8) {
        self.send(json!({ "action": "move", "x": x, "y": y }));
    }

    /// The next message, with a close frame as one of type `close`. `None` if the socket broke.
    pub fn try_next(&mut self) -> Option<Value> {
        match self.0.read().ok()? {
            Message::Close(Some(frame)) => {
                Some(json!({ "type": "close", "code": u16::from(frame.code), "reason": *frame.reason }))
            }
            message => Some(serde_json::from_str(message.to_text().unwrap()).unwrap()),
        }
    }

    #[track_caller]
    pub fn expect(&mut self, kind: &str) -> Value {
        let message = self.try_next().unwrap();
        assert_eq!(message["type"], kind, "{message}");
        message
    }

    /// The text of the next message, which must be this error.
    #[track_caller]
    pub fn error(&mut self, code: &str) -> String {
        let error = self.expect("error");
        assert_eq!(error["code"], code, "{error}");
        error["message"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub fn turned_away(mut self, code: &str) -> String {
        let message = self.error(code);
        assert_eq!(self.expect("close")["reason"], code);
        message
    }

    pub fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.try_next().unwrap()).find(wanted).unwrap()
    }

    pub fn skip_to(&mut self, kind: &str) -> Value {
        self.until(|message| message["type"] == kind)
    }
}

/// Two agents that have not read a game's first state play it to its end. `None` if a socket broke.
pub fn play_out(pair: &mut [Client; 2]) -> Option<Value> {
    loop {
        let [message, _] = [pair[0].try_next()?, pair[1].try_next()?];
        if message["type"] != "state" {
            return Some(message);
        }
        let cell = &message["valid_actions"][0];
        let mover = usize::from(message["current_turn"] == 2);
        pair[mover]
            .0
            .send(Message::text(json!({ "action": "move", "x": cell[0], "y": cell[1] }).to_string()))
            .ok()?;
    }
}

#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + TIMEOUT;
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
