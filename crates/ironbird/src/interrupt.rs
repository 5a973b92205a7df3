//! Does a command's work on a thread of its own, and watches for Ctrl-C meanwhile.

use crate::Exit;
use ironbird_ir::STACK_SIZE;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Wrappers such as `timeout` send one signal twice, which must not count as asking again.
const ECHO: Duration = Duration::from_secs(1);

/// `work` gets a flag that the first Ctrl-C sets. A later Ctrl-C abandons it, unless it has cleared the flag.
pub fn supervise(cancellable: bool, work: impl FnOnce(&AtomicBool) -> Exit + Send + 'static) -> Exit {
    let (cancel, signalled) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(false)));
    if cancellable {
        raise_on_signals(&cancel);
        raise_on_signals(&signalled);
    }
    let ((sender, receiver), asked) = (mpsc::channel(), Arc::clone(&cancel));
    if let Err(error) = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || sender.send(work(&cancel))) {
        let _ = writeln!(io::stderr(), "error: cannot start a thread: {error}");
        return Exit::Error;
    }
    let mut first_signal = None;
    loop {
        match receiver.recv_timeout(Duration::from_millis(100)) {
            Ok(exit) => return exit,
            Err(RecvTimeoutError::Disconnected) => return Exit::Error,
            Err(RecvTimeoutError::Timeout) => {}
        }
        first_signal = first_signal.filter(|_| asked.load(Ordering::Relaxed));
        if signalled.swap(false, Ordering::Relaxed) && first_signal.get_or_insert_with(Instant::now).elapsed() > ECHO {
            ironbird_project::scratch::remove_all();
            return Exit::Cancelled;
        }
    }
}

fn raise_on_signals(flag: &Arc<AtomicBool>) {
    // Without a handler the signal ends the process, which is no reason not to run.
    let raise_on = |signal| drop(signal_hook::flag::register(signal, Arc::clone(flag)));
    raise_on(signal_hook::consts::SIGINT);
    raise_on(signal_hook::consts::SIGTERM);
    // `nohup` takes the terminal away, and its run has to outlive a hangup.
    #[cfg(unix)]
    if io::IsTerminal::is_terminal(&io::stderr()) {
        raise_on(signal_hook::consts::SIGHUP);
    }
}
