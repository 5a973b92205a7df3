//! Each file under `corpus/TARGET` starts a fuzzing run, and many of them once broke that parser.

use std::fs;
use std::path::Path;

#[test]
fn every_target_takes_its_corpus() {
    let check = || {
        for (name, target) in ironbird_fuzz::TARGETS {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(name);
            let files: Vec<_> = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()).collect();
            assert!(!files.is_empty(), "{name} has no corpus");
            for file in files {
                println!("{}", file.display());
                target(&fs::read(file).unwrap());
            }
        }
    };
    std::thread::Builder::new().stack_size(ironbird_ir::STACK_SIZE).spawn(check).unwrap().join().unwrap();
}
