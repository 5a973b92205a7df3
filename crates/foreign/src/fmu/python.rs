//! FMUs from PythonFMU and PythonFMU3 expect their host to be a Python process. This makes it one.

use crate::library::Library;
use crate::platform;
use std::ffi::{CStr, CString, OsString, c_char, c_int, c_void};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

pub const VARIABLE: &str = "IRONBIRD_PYTHON";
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

/// Python caches modules by name, which would carry a model's globals into the next case, and one FMU's code into
/// another FMU with a script of the same name. Running instances keep the modules that they have.
const FORGET_MODELS: &CStr = cr#"
import os, sys
sys.path[:] = dict.fromkeys(sys.path)
resources = tuple(path for path in sys.path if os.path.isfile(os.path.join(path, "slavemodule.txt")))
for name, module in list(sys.modules.items()):
    file = str(getattr(module, "__dict__", {}).get("__file__"))
    if file.startswith(resources) and file.endswith(".py") and not name.startswith("pythonfmu"):
        del sys.modules[name]
"#;
/// `Py_file_input`.
const MODULE_SOURCE: c_int = 257;

type Object = *mut c_void;

/// This process's interpreter. The functions are those of Python's stable ABI.
#[derive(Clone, Copy)]
pub struct Python {
    lock: unsafe extern "C" fn() -> c_int,
    unlock: unsafe extern "C" fn(c_int),
    compile: unsafe extern "C" fn(*const c_char, *const c_char, c_int) -> Object,
    execute: unsafe extern "C" fn(*const c_char, Object) -> Object,
    release: unsafe extern "C" fn(Object),
    print_error: unsafe extern "C" fn(),
}

impl Python {
    /// Starts Python in this process if the FMU with these resources needs it.
    pub fn needed_by(resources: &Path) -> Result<Option<Python>, String> {
        static STARTED: OnceLock<Result<Python, String>> = OnceLock::new();
        if !resources.join("slavemodule.txt").is_file() {
            return Ok(None);
        }
        STARTED.get_or_init(start).clone().map(Some).map_err(|reason| {
            format!("the FMU needs Python, but {reason}; set {VARIABLE} to a Python that has its shared library")
        })
    }

    /// Makes the next instance import its model afresh.
    pub fn forget_models(self) -> Result<(), String> {
        let name = c"_ironbird".as_ptr();
        // SAFETY: the interpreter's lock is held throughout, and releasing a null object is allowed.
        let forgotten = unsafe {
            let held = (self.lock)();
            let code = (self.compile)(FORGET_MODELS.as_ptr(), name, MODULE_SOURCE);
            let module = if code.is_null() { code } else { (self.execute)(name, code) };
            if module.is_null() {
                (self.print_error)();
            }
            (self.release)(module);
            (self.release)(code);
            (self.unlock)(held);
            !module.is_null()
        };
        if forgotten { Ok(()) } else { Err("Python could not be made ready for a new case".into()) }
    }
}

fn start() -> Result<Python, String> {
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
        Ok(Python {
            lock: python.function("PyGILState_Ensure")?,
            unlock: python.function("PyGILState_Release")?,
            compile: python.function("Py_CompileString")?,
            execute: python.function("PyImport_ExecCodeModule")?,
            release: python.function("Py_DecRef")?,
            print_error: python.function("PyErr_Print")?,
        })
    }
}
