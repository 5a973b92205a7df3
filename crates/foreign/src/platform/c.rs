//! What building and loading C needs of the system.

use std::ops::Range;
use std::path::PathBuf;
use std::{env, io};

/// A library's own symbols must win over the C library's, such as `step` and `index`, and none may be missing.
pub const LIBRARY_FLAGS: &[&str] =
    if cfg!(target_os = "linux") { &["-shared", "-Wl,-Bsymbolic,-z,defs,-z,now"] } else { &["-shared"] };

/// A lasting folder among the temporary files, which no other user can write to.
#[cfg(unix)]
pub fn private_temporary_folder(name: &str) -> io::Result<PathBuf> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    // SAFETY: it takes nothing and cannot fail.
    let user = unsafe { libc::geteuid() };
    let folder = env::temp_dir().join(format!("{name}-{user}"));
    std::fs::DirBuilder::new().mode(0o700).recursive(true).create(&folder)?;
    let found = std::fs::symlink_metadata(&folder)?;
    if found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0 {
        return Ok(folder);
    }
    Err(io::Error::other(format!("others can write to {}", folder.display())))
}

#[cfg(not(unix))]
pub fn private_temporary_folder(name: &str) -> io::Result<PathBuf> {
    Ok(env::temp_dir().join(name))
}

/// The addresses of all the variables of the library that holds `code`. None if they cannot all be found.
/// `with_constants` makes its constants writable, and counts them too.
#[cfg(target_os = "linux")]
pub fn writable_data(code: usize, with_constants: bool) -> Option<Vec<Range<usize>>> {
    type Search = (usize, bool, Option<Vec<Range<usize>>>);

    unsafe extern "C" fn visit(info: *mut libc::dl_phdr_info, _: usize, search: *mut libc::c_void) -> libc::c_int {
        // SAFETY: the loader passes a library's description, and the pointer that it was given below.
        let (info, (code, with_constants, found)) = unsafe { (&*info, &mut *search.cast::<Search>()) };
        // SAFETY: the description says how many headers there are.
        let headers = unsafe { std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()) };
        let segments = |kind, flags| {
            headers.iter().filter(move |header| header.p_type == kind && header.p_flags & flags == flags).map(
                |header| {
                    let start = (info.dlpi_addr + header.p_vaddr) as usize;
                    start..start + header.p_memsz as usize
                },
            )
        };
        if !segments(libc::PT_LOAD, libc::PF_X).any(|segment| segment.contains(code)) {
            return 0;
        }
        // The loader makes the start of a writable segment read-only once it has filled in addresses.
        let unsealed = |segment: Range<usize>| {
            let sealed = segments(libc::PT_GNU_RELRO, 0).find(|sealed| segment.contains(&sealed.start));
            sealed.map_or(segment.start, |sealed| sealed.end.min(segment.end))..segment.end
        };
        let has_thread_locals = segments(libc::PT_TLS, 0).next().is_some();
        let data = if *with_constants {
            // Some linkers keep the constants with the code.
            let is_code = |segment: &Range<usize>| segment.contains(code);
            let are_apart = segments(libc::PT_LOAD, 0).count() > segments(libc::PT_LOAD, libc::PF_W).count() + 1;
            let holders = segments(libc::PT_LOAD, 0).filter(|segment| !are_apart || !is_code(segment));
            holders.filter(|segment| make_writable(segment, is_code(segment))).collect()
        } else {
            segments(libc::PT_LOAD, libc::PF_W).map(unsealed).collect()
        };
        *found = (!has_thread_locals).then_some(data);
        1
    }

    let mut search: Search = (code, with_constants, None);
    // SAFETY: `search` outlives the call, and has the type that `visit` expects.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    search.2
}

#[cfg(target_os = "linux")]
fn make_writable(segment: &Range<usize>, is_code: bool) -> bool {
    let rights = libc::PROT_READ | libc::PROT_WRITE | if is_code { libc::PROT_EXEC } else { 0 };
    // SAFETY: these are mapped pages of a private copy of the library, and they lose none of their rights.
    unsafe {
        let start = segment.start - segment.start % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        libc::mprotect(start as *mut libc::c_void, segment.end - start, rights) == 0
    }
}

#[cfg(not(target_os = "linux"))]
pub fn writable_data(_: usize, _: bool) -> Option<Vec<Range<usize>>> {
    None
}
