//! A JUnit report in a file.

use crate::output::OutputFile;
use ironbird_evidence::{CaseRun, JunitSink, Run, Sink, Summary};
use std::fs::File;
use std::io;
use std::path::Path;

pub(super) struct JunitFile(JunitSink<File, OutputFile>);

impl JunitFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = OutputFile::open(path)?;
        Ok(Self(JunitSink::new(file.spool()?, file)))
    }
}

impl Sink for JunitFile {
    fn case(&mut self, case: &CaseRun) -> io::Result<()> {
        self.0.case(case)
    }

    fn finish(&mut self, run: &Run, summary: &Summary) -> io::Result<()> {
        self.0.finish(run, summary)?;
        self.0.out().commit()
    }
}
