//! FMUs from PythonFMU and PythonFMU3 expect their host to be a Python process. This makes it one.

use crate::library::Library;
use crate::platform;
use std::ffi::{CString, OsString, c_char, c_int, c_void};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

const VARIABLE: &str = "IRONBIRD_PYTHON";
/// Prints the interpreter's path and that of its shared library, in UTF-8.
const LOCATE: &str = r#"
import os, sys, sysconfig
var = lambda name: sysconfig.get_config_var(name) or ""
version = "%d.%d" % sys.version_info[:2]
folders = [var("LIBDIR"), var("PYTHONFRAMEWORKPREFIX"), os.path.join(sys.base_prefix, "lib"), sys.base_prefix]
names = [var("INSTSONAME"), "libpython%s.so" % version, "libpython%s.dylib" % version, "python3.dll"]
paths = [os.path.join(folder, name) for folder in folders if folder for name in names if not name.endswith(".a")]
sys.stdout.buffer.write((sys.executable + "\n" + next(filter(os.path.isfile, paths), "")).encode())
"#;

/// Starts Python in this process if the FMU with these resources needs it.
pub fn prepare(resources: &Path) -> Result<(), String> {
    static STARTED: OnceLock<Result<(), String>> = OnceLock::new();
    if !resources.join("slavemodule.txt").is_file() {
        return Ok(());
    }
    STARTED.get_or_init(start).clone().map_err(|reason| {
        format!("the FMU needs Python, but {reason}; set {VARIABLE} to a Python that has its shared library")
    })
}

fn start() -> Result<(), String> {
    let program = std::env::var_os(VARIABLE).unwrap_or_else(|| OsString::from(platform::PYTHON));
    let output = Command::new(&program).args(["-I", "-c", LOCATE]).stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("`{}` cannot be run: {error}", program.display()))?;
    let answer = String::from_utf8_lossy(&output.stdout);
    let Some((executable, library)) = answer.split_once('\n').filter(|(_, library)| !library.is_empty()) else {
        return Err(format!("`{}` has no libpython", program.display()));
    };
    let executable = CString::new(executable).map_err(|error| error.to_string())?;
    let python = Library::open_shared(Path::new(library))?;
    // Left to the FMU, Python would be finalised after every case, which NumPy and others do not survive.
    // The program's name is how Python finds its virtual environment.
    // SAFETY: these are the signatures of Python's stable ABI, and the decoded name is never freed.
    unsafe {
        let decode: unsafe extern "C" fn(*const c_char, *mut usize) -> *mut c_void =
            python.function("Py_DecodeLocale")?;
        let set_program_name: unsafe extern "C" fn(*mut c_void) = python.function("Py_SetProgramName")?;
        let initialize: unsafe extern "C" fn(c_int) = python.function("Py_InitializeEx")?;
        let release_lock: unsafe extern "C" fn() -> *mut c_void = python.function("PyEval_SaveThread")?;
        set_program_name(decode(executable.as_ptr(), std::ptr::null_mut()));
        initialize(0);
        release_lock();
    }
    Ok(())
}
