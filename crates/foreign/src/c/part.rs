//! A loaded C part.

use crate::library::copy_beside;
use crate::platform;
use ironbird_ir::c::{CCode, Variable};
use ironbird_ir::foreign::{Failed, Flow, Link, Part};
use ironbird_ir::model::Type;
use ironbird_ir::{Value, Word};
use std::ffi::c_int;
use std::path::{Path, PathBuf};

/// The shim's `ib_refusal`.
#[repr(C)]
#[derive(Default)]
struct Refusal {
    element: i64,
    value: f64,
}

type Entry = unsafe extern "C" fn(memory: *mut Word, slots: *const usize, refusal: *mut Refusal) -> c_int;

/// A private copy of the library, so that no other part shares its globals.
struct Loaded {
    start: Entry,
    step: Entry,
    tune: Entry,
    finish: Entry,
    /// Where its globals and statics are, and what they held when it was loaded. Without this it is loaded anew.
    pristine: Option<Vec<(*mut u8, Vec<u8>)>>,
    _library: libloading::Library,
    _copy: Option<tempfile::TempPath>,
}

impl Loaded {
    fn open(path: &Path, variables: &[Variable]) -> Result<Loaded, String> {
        let copy = copy_beside(path).map_err(|error| format!("cannot copy {}: {error}", path.display()))?;
        let library = platform::open_private(&copy).map_err(crate::library::explain)?;
        // SAFETY: the shim defines each entry with this signature, and they go when the library does.
        let entry =
            |name: &str| unsafe { library.get::<Entry>(name) }.map(|entry| *entry).map_err(crate::library::explain);
        let (start, step, tune, finish) =
            (entry("ib_start")?, entry("ib_step")?, entry("ib_tune")?, entry("ib_finish")?);
        let calibrates = variables.iter().any(Variable::is_calibrated);
        let pristine = platform::writable_data(step as usize, calibrates).map(|ranges| {
            let save = |range: std::ops::Range<usize>| {
                // SAFETY: this is a mapped part of the library, in which no code is running.
                let bytes = unsafe { std::slice::from_raw_parts(range.start as *const u8, range.len()) };
                (range.start as *mut u8, bytes.to_vec())
            };
            ranges.into_iter().map(save).collect()
        });
        // A worker ends by being killed, so the copy goes now where an open file can be removed.
        let _copy = cfg!(windows).then_some(copy);
        Ok(Loaded { start, step, tune, finish, pristine, _library: library, _copy })
    }
}

struct CPart {
    path: PathBuf,
    loaded: Loaded,
    variables: Vec<Variable>,
    slots: Vec<usize>,
    refusal: Refusal,
    failure: String,
    used: bool,
    running: bool,
}

pub fn load(code: &CCode, link: &Link) -> Result<Box<dyn Part>, String> {
    let path = code.built.as_ref().ok_or("its C has not been built")?.library.clone();
    Ok(Box::new(CPart {
        loaded: Loaded::open(&path, &code.variables)?,
        path,
        variables: code.variables.clone(),
        slots: link.bindings.iter().map(|binding| binding.slot).collect(),
        refusal: Refusal::default(),
        failure: String::new(),
        used: false,
        running: false,
    }))
}

impl CPart {
    #[inline(always)]
    fn call(&mut self, entry: Entry, memory: *mut Word) -> Result<(), Failed> {
        // SAFETY: the shim touches the ports' slots alone. The worker contains whatever the user's code does.
        match unsafe { entry(memory, self.slots.as_ptr(), &mut self.refusal) } {
            0 => Ok(()),
            number => Err(self.refuse(number as usize - 1)),
        }
    }

    #[cold]
    fn refuse(&mut self, variable: usize) -> Failed {
        let (Variable { port, place, flow, ty, shape, range, access }, value) =
            (&self.variables[variable], self.refusal.value);
        if access.is_some() {
            self.failure = super::record::failure(&self.variables[variable], self.refusal.element, value);
            return Failed;
        }
        let element = if shape.is_empty() { String::new() } else { format!("element {} of ", self.refusal.element) };
        let (place, shown) = (&place.text, Value::Real(value));
        let problem = match (ty, range) {
            _ if !value.is_finite() => "which is not a finite number".into(),
            (Type::Enum(_), _) => format!("and `{port}` has no such variant"),
            (Type::Int, _) if value.fract() != 0.0 => format!("and `{port}` is an int"),
            (_, Some(range)) => format!("outside the range {}..{} of `{port}`", range.min, range.max),
            (_, None) => format!("which `{port}` cannot hold"),
        };
        self.failure = match flow {
            Flow::Output => format!("{element}`{place}` is {shown}, {problem}"),
            _ => format!("{element}`{port}` is {shown}, which the C type of `{place}` cannot hold"),
        };
        Failed
    }

    fn refresh(&mut self) -> Result<(), String> {
        match &self.loaded.pristine {
            Some(saved) => {
                for (to, bytes) in saved {
                    // SAFETY: it goes back to where it came from, and no code of the library is running.
                    unsafe { to.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
                }
            }
            None => self.loaded = Loaded::open(&self.path, &self.variables)?,
        }
        Ok(())
    }
}

impl Part for CPart {
    fn start(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        self.finish()?;
        if std::mem::replace(&mut self.used, true)
            && let Err(failure) = self.refresh()
        {
            self.failure = failure;
            return Err(Failed);
        }
        // SAFETY: it only sets the C library's generator to where a program starts it.
        unsafe { libc::srand(1) };
        self.call(self.loaded.start, memory.as_mut_ptr())?;
        self.running = true;
        Ok(())
    }

    fn step(&mut self, memory: &mut [Word]) -> Result<(), Failed> {
        self.call(self.loaded.step, memory.as_mut_ptr())
    }

    fn tune(&mut self, memory: &[Word]) -> Result<(), Failed> {
        // This entry only reads the memory.
        self.call(self.loaded.tune, memory.as_ptr().cast_mut())
    }

    fn finish(&mut self) -> Result<(), Failed> {
        // This entry moves no value.
        if std::mem::take(&mut self.running) { self.call(self.loaded.finish, std::ptr::null_mut()) } else { Ok(()) }
    }

    fn take_failure(&mut self) -> String {
        std::mem::take(&mut self.failure)
    }

    fn take_log(&mut self) -> Vec<String> {
        Vec::new()
    }
}
