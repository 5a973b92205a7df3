//! Windows.

use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, IntoRawHandle};
use std::path::Path;
use std::process::ExitStatus;

pub const PYTHON: &str = "python";

type Handle = *mut c_void;

/// `PROCESS_BASIC_INFORMATION`, of which only the last field matters here.
#[repr(C)]
#[derive(Default)]
struct ProcessInformation {
    unused: [usize; 5],
    parent: usize,
}

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetCurrentProcess() -> Handle;
    fn OpenProcess(access: u32, inherit: c_int, id: u32) -> Handle;
    fn SetConsoleCtrlHandler(handler: *const c_void, add: c_int) -> c_int;
    fn SetErrorMode(mode: u32) -> u32;
    fn SetStdHandle(which: u32, handle: Handle) -> c_int;
    fn TerminateProcess(process: Handle, code: u32) -> c_int;
    fn WaitForSingleObject(handle: Handle, milliseconds: u32) -> u32;
}

#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtQueryInformationProcess(process: Handle, class: u32, out: *mut c_void, size: u32, used: *mut u32) -> i32;
}

const STD_INPUT_HANDLE: u32 = -10i32 as u32;
const STD_OUTPUT_HANDLE: u32 = -11i32 as u32;
const SYNCHRONIZE: u32 = 0x0010_0000;
/// `SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX`: a crash opens no dialog that would wait for a click.
const NO_DIALOGS: u32 = 0x0003;

pub fn isolate_worker() -> io::Result<(File, File)> {
    let requests = io::stdin().as_handle().try_clone_to_owned()?;
    let replies = io::stdout().as_handle().try_clone_to_owned()?;
    let null = File::open("NUL")?.into_raw_handle();
    let errors = io::stderr().as_handle().try_clone_to_owned()?.into_raw_handle();
    // SAFETY: the handles are open and stay so. The shared C runtime has descriptors of its own, set here too;
    // an FMU with a private runtime takes the standard handles when it loads.
    let redirected = unsafe {
        SetErrorMode(NO_DIALOGS);
        SetConsoleCtrlHandler(std::ptr::null(), 1);
        libc::dup2(libc::open(c"NUL".as_ptr(), libc::O_RDONLY), 0) == 0
            && libc::dup2(2, 1) == 0
            && SetStdHandle(STD_INPUT_HANDLE, null) != 0
            && SetStdHandle(STD_OUTPUT_HANDLE, errors) != 0
    };
    if !redirected {
        return Err(io::Error::last_os_error());
    }
    std::thread::Builder::new().spawn(end_with_parent)?;
    Ok((requests.into(), replies.into()))
}

fn end_with_parent() {
    let mut information = ProcessInformation::default();
    let size = size_of::<ProcessInformation>() as u32;
    // SAFETY: `information` has the layout and size that class 0 fills, and the parent's handle is checked before use.
    unsafe {
        let this = GetCurrentProcess();
        if NtQueryInformationProcess(this, 0, (&raw mut information).cast(), size, std::ptr::null_mut()) != 0 {
            return;
        }
        let parent = OpenProcess(SYNCHRONIZE, 0, information.parent as u32);
        if !parent.is_null() && WaitForSingleObject(parent, u32::MAX) == 0 {
            TerminateProcess(this, 1);
        }
    }
}

pub fn describe_crash(status: ExitStatus) -> Option<String> {
    let code = status.code()? as u32;
    let what = match code {
        0xC000_0005 => "crashed with an access violation",
        0xC000_001D => "crashed with an illegal instruction",
        0xC000_008E..=0xC000_0095 => "crashed with an arithmetic fault",
        0xC000_00FD => "crashed with a stack overflow",
        0xC000_0409 => "aborted",
        0xC000_0000..=0xCFFF_FFFF => "crashed",
        _ => return None,
    };
    Some(format!("{what} (exception {code:#010X})"))
}

/// The libraries that it needs are looked for next to it first.
pub fn open_private(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: loading runs the library's code, which the user asked for; the worker contains what it does.
    unsafe { Library::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH) }.map(Into::into)
}

/// Any loaded DLL serves all that import from a DLL of its name.
pub fn open_shared(path: &Path) -> Result<libloading::Library, libloading::Error> {
    open_private(path)
}

pub fn is_loaded(path: &Path) -> bool {
    Library::open_already_loaded(path).is_ok()
}

/// A DLL cannot be built without naming the source of each function, so there is nothing to supply.
pub fn share_maths_library() {}

pub fn create_file(path: &Path, _executable: bool) -> io::Result<File> {
    File::create(path)
}

/// An absolute path as it follows `file://`, before escaping: `/C:/folder`, or `server/share`.
pub fn uri_path(path: &Path) -> Vec<u8> {
    let path = path.to_string_lossy().replace('\\', "/");
    match path.strip_prefix("//?/UNC/").or_else(|| path.strip_prefix("//").filter(|rest| !rest.starts_with("?/"))) {
        Some(share) => share.into(),
        None => format!("/{}", path.trim_start_matches("//?/")).into(),
    }
}
