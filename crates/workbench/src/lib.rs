//! The workbench: a page, and the HTTP API under it, over the same library calls as the command line.

mod api;
mod catalogue;
mod guard;
mod http;
mod jobs;
mod outline;
mod page;
mod reply;
mod system;

use guard::Guard;
use http::{Head, Response};
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::STACK_SIZE;
use ironbird_project::edit::codes;
use ironbird_project::{Refusal, Snapshot, Worker};
use jobs::Jobs;
use reply::Reply;
use std::io::BufReader;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(50);

pub struct Options {
    pub project: PathBuf,
    /// 0 takes any that is free.
    pub port: u16,
    /// A random one if absent.
    pub token: Option<String>,
    pub worker: Worker,
    pub searcher: Worker,
}

/// What every request shares.
struct Workbench {
    options: Options,
    guard: Guard,
    jobs: Jobs,
    /// Held from the check of a save's hashes to its end.
    saving: Mutex<()>,
    debugging: Mutex<Option<Arc<api::debugger::Session>>>,
}

pub struct Server(Arc<Workbench>);

impl Server {
    /// Starts answering, on loopback alone.
    pub fn start(options: Options) -> Result<Self, Refusal> {
        Snapshot::read(&options.project)?;
        let cannot_listen = |error| {
            Diagnostic::error(codes::CANNOT_SERVE, format!("cannot listen on port {}: {error}", options.port))
                .hint("`--port 0` takes any free port")
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, options.port)).map_err(cannot_listen)?;
        let guard = Guard::new(listener.local_addr().map_err(cannot_listen)?.port(), options.token.clone())?;
        let (jobs, saving, debugging) = Default::default();
        let workbench = Arc::new(Workbench { options, guard, jobs, saving, debugging });
        let shared = Arc::clone(&workbench);
        thread::spawn(move || accept(&listener, &shared));
        Ok(Self(workbench))
    }

    pub fn origin(&self) -> String {
        format!("http://127.0.0.1:{}", self.0.guard.port)
    }

    pub fn token(&self) -> &str {
        &self.0.guard.token
    }

    /// Returns once `stop` is set, and the work in hand has been cancelled and has kept its evidence.
    pub fn wait(self, stop: &AtomicBool) {
        while !stop.load(Ordering::Relaxed) || self.0.jobs.cancel_running() {
            thread::sleep(POLL);
        }
        // The debugger's worker ends with the last request that holds its session.
        let session = api::debugger::replace(&self.0, None);
        while session.as_ref().is_some_and(|session| Arc::strong_count(session) > 1) {
            thread::sleep(POLL);
        }
    }
}

fn accept(listener: &TcpListener, workbench: &Arc<Workbench>) {
    for stream in listener.incoming() {
        let workbench = Arc::clone(workbench);
        let converse =
            |stream| thread::Builder::new().stack_size(STACK_SIZE).spawn(move || workbench.converse(&stream));
        // Out of threads or descriptors, which the connections that end give back.
        if stream.and_then(converse).is_err() {
            thread::sleep(POLL);
        }
    }
}

impl Workbench {
    fn converse(self: &Arc<Self>, stream: &TcpStream) {
        let mut reader = BufReader::new(stream);
        let Some(head) = Head::read(&mut reader).transpose() else { return };
        let reply = head.map_err(reply::malformed).and_then(|head| self.answer(&head, &mut reader));
        // A client that has gone needs no answer.
        let _ = reply.unwrap_or_else(Response::from).send(stream);
    }

    fn answer(self: &Arc<Self>, head: &Head, reader: &mut BufReader<&TcpStream>) -> Reply {
        self.guard.check_origin(head)?;
        let segments: Vec<&str> = head.path.split('/').skip(1).collect();
        let ["api", route @ ..] = segments.as_slice() else { return page::file(&head.path) };
        self.guard.check_token(head)?;
        let body = head.read_body(reader).map_err(reply::malformed)?;
        api::answer(self, head, route, &body)
    }
}
