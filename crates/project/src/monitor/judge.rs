//! Reads one recording on one thread, while another judges it.

use super::subject::Subject;
use crate::snapshot::{shown, unreadable};
use ironbird_diagnostic::Diagnostic;
use ironbird_evidence::monitored::Ending;
use ironbird_formats::codes::{BAD_TIME, MISSING_SAMPLES, RECORDING_FAULT};
use ironbird_formats::recording::{Batch, Contents, Receiver, Remarks};
use ironbird_ir::judgement::RequirementVerdict;
use ironbird_ir::outcome::{Cause, Fault};
use ironbird_monitor::{Recording, Samples};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::thread;

/// How many batches the reader may be ahead.
const LEAD: usize = 8;

pub(super) struct Seen {
    pub name: String,
    pub samples: u64,
    pub span: Option<[i64; 2]>,
    pub ending: Ending,
    /// For each wanted signal, how many of its samples have no value.
    missing: Vec<u64>,
    warnings: Vec<Diagnostic>,
}

impl Seen {
    pub fn warnings(&self, subject: &Subject) -> Vec<Diagnostic> {
        self.warnings.iter().cloned().chain(self.gaps(subject)).collect()
    }

    /// A sample that was lost may have been the violation.
    fn heed(&mut self, remarks: Remarks, subject: &Subject) {
        self.warnings = remarks.warnings;
        let Ending::Judged(judgements) = &mut self.ending else { return };
        for judgement in judgements.iter_mut().filter(|one| one.verdict == RequirementVerdict::Passed) {
            let needed = ironbird_monitor::needed_signals(subject.model, &[judgement.requirement]);
            if remarks.doubtful.iter().any(|&column| needed.contains(&subject.signals[column])) {
                judgement.verdict = RequirementVerdict::Inconclusive;
            }
        }
    }

    /// A pass says nothing of the samples that are missing, so they must not go unnoticed.
    fn gaps(&self, subject: &Subject) -> Option<Diagnostic> {
        let gaps = subject.wanted.iter().zip(&self.missing).filter(|&(_, &count)| count > 0);
        let gaps: Vec<_> = gaps.map(|(wanted, count)| format!("{count} of `{}`", wanted.quantity.name)).collect();
        let message = format!("`{}`: of {} samples, these have no value: {}", self.name, self.samples, gaps.join(", "));
        let hint =
            "what depends on them is left open; in a table, `--max-age TIME` lets an empty cell hold the last value";
        (!gaps.is_empty()).then(|| Diagnostic::warning(MISSING_SAMPLES, message).hint(hint))
    }
}

enum Message {
    Begin(Contents),
    Batch(Batch),
}

/// The reader's end. Batches come back to be filled again.
struct Feeder {
    out: SyncSender<Message>,
    spares: mpsc::Receiver<Batch>,
    width: usize,
}

impl Receiver for Feeder {
    fn begin(&mut self, contents: Contents) -> bool {
        self.out.send(Message::Begin(contents)).is_ok()
    }

    fn batch(&mut self, batch: &mut Batch) -> bool {
        let spare = self.spares.try_recv().unwrap_or_else(|_| Batch::new(self.width));
        self.out.send(Message::Batch(std::mem::replace(batch, spare))).is_ok()
    }
}

pub(super) fn judge(subject: &Subject, path: &Path, cancel: &AtomicBool) -> Result<Seen, Diagnostic> {
    let ((out, messages), (returns, spares)) = (mpsc::sync_channel(LEAD), mpsc::channel());
    let mut feeder = Feeder { out, spares, width: subject.wanted.len() };
    let missing = vec![0; subject.wanted.len()];
    let mut seen =
        Seen { name: shown(path), samples: 0, span: None, ending: Ending::Cancelled, missing, warnings: Vec::new() };
    let (judged, read) = thread::scope(|scope| {
        let read = move || subject.read(path, subject.options.clone(), &mut feeder);
        let reader = thread::Builder::new().spawn_scoped(scope, read).map_err(|error| unreadable(path, &error))?;
        let judged = consume(subject, messages, &returns, cancel, &mut seen);
        Ok::<_, Diagnostic>((judged, reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
    })?;
    // A fault comes ahead of whatever the reader, which is further on, may have found.
    match judged {
        Err(Fault { cause: Cause::Constraint, message, .. }) => {
            let error = Diagnostic::error(BAD_TIME, format!("`{}`: {message}", seen.name));
            return Err(error.hint("check the unit of time, or give the system a longer tick"));
        }
        Err(Fault { message, span, .. }) => {
            seen.ending =
                Ending::Fault(Diagnostic::error(RECORDING_FAULT, format!("`{}`: {message}", seen.name)).at(span));
        }
        Ok(()) => seen.heed(read?, subject),
    }
    Ok(seen)
}

fn consume(
    subject: &Subject,
    messages: mpsc::Receiver<Message>,
    returns: &mpsc::Sender<Batch>,
    cancel: &AtomicBool,
    seen: &mut Seen,
) -> Result<(), Fault> {
    let Ok(Message::Begin(Contents { present, mut is_trace, .. })) = messages.recv() else { return Ok(()) };
    let columns: Vec<_> = (0..present.len()).filter(|&column| present[column]).collect();
    let signals: Vec<_> = columns.iter().map(|&column| subject.signals[column]).collect();
    let options = ironbird_monitor::Options { robustness: subject.robustness, ..Default::default() };
    let (mut recording, mut times) =
        (Recording::new(subject.model, &subject.requirements, &signals, options), Vec::new());
    while let Ok(Message::Batch(batch)) = messages.recv() {
        if cancel.load(Ordering::Relaxed) {
            return Ok(());
        }
        let first = usize::from(std::mem::take(&mut is_trace) && batch.times()[0] == 0);
        if first == 1 {
            recording.start_from(&Vec::from_iter(columns.iter().map(|&column| batch.value(0, column))))?;
        }
        set_apart(&batch.times()[first..], &mut times, seen);
        let samples = |&column: &usize| Samples {
            words: &batch.column(column)[first..],
            missing: batch.missing(column).get(first..).unwrap_or_default(),
        };
        for column in &columns {
            seen.missing[*column] += samples(column).missing.iter().filter(|&&missing| missing).count() as u64;
        }
        recording.feed(&times, &Vec::from_iter(columns.iter().map(samples)))?;
        // The reader may have ended.
        let _ = returns.send(batch);
    }
    seen.ending = Ending::Judged(recording.finish());
    Ok(())
}

/// Samples that share a time stamp follow each other by a nanosecond, so that each is judged.
fn set_apart(stamps: &[u64], times: &mut Vec<i64>, seen: &mut Seen) {
    let mut latest = seen.span.map_or(i64::MIN, |[_, last]| last);
    times.clear();
    times.extend(stamps.iter().map(|&stamp| stamp as i64));
    // Stamps never fall, so the sign bit shows a tie, and this check needs no branch.
    let ties =
        stamps.iter().zip(stamps.iter().skip(1)).fold(0, |ties, (a, b)| ties | b.wrapping_sub(*a).wrapping_sub(1));
    if ties >> 63 != 0 || times.first().is_some_and(|&first| first <= latest) {
        for time in times.iter_mut() {
            latest = (*time).max(latest.saturating_add(1));
            *time = latest;
        }
    }
    let latest = times.last().copied().unwrap_or(latest);
    seen.samples += stamps.len() as u64;
    seen.span = seen.span.map(|[first, _]| first).or(times.first().copied()).map(|first| [first, latest]);
}
