//! A shared library whose global variables belong to one part alone.

use crate::platform;
use std::error::Error;
use std::path::Path;
use std::{fs, io, mem::ManuallyDrop};
use tempfile::TempPath;

/// Stays loaded when dropped: many FMUs crash when unloaded, or after some hundred reloads.
pub struct Library {
    handle: ManuallyDrop<libloading::Library>,
    _copy: Option<TempPath>,
}

impl Library {
    /// Loads the file, or a copy of it if this process has it loaded already.
    pub fn open(path: &Path) -> Result<Library, String> {
        let copy = platform::is_loaded(path).then(|| copy_beside(path)).transpose();
        let copy = copy.map_err(|error| format!("cannot copy {}: {error}", path.display()))?;
        let handle = platform::open_private(copy.as_deref().unwrap_or(path)).map_err(explain)?;
        Ok(Library { handle: ManuallyDrop::new(handle), _copy: copy })
    }

    /// Loads a library that keeps no state, so that all who load it can share it.
    pub fn open_stateless(path: &Path) -> Result<Library, String> {
        let handle = platform::open_private(path).map_err(explain)?;
        Ok(Library { handle: ManuallyDrop::new(handle), _copy: None })
    }

    /// Loads a library whose symbols serve all that are loaded after it.
    pub fn open_shared(path: &Path) -> Result<Library, String> {
        let handle = platform::open_shared(path).map_err(explain)?;
        Ok(Library { handle: ManuallyDrop::new(handle), _copy: None })
    }

    /// # Safety
    /// `F` must be the function's pointer type.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Result<F, String> {
        // SAFETY: the caller vouches for the type, and the code stays loaded until `unload`.
        let symbol = unsafe { self.handle.get::<F>(name) };
        symbol.map(|symbol| *symbol).map_err(|_| format!("its library lacks the function `{name}`"))
    }

    /// # Safety
    /// No function of the library may be called afterwards.
    pub unsafe fn unload(self) {
        drop(ManuallyDrop::into_inner(self.handle));
    }
}

/// In the same folder, the copy finds the same libraries next to it.
pub(crate) fn copy_beside(path: &Path) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(path);
    let copy = tempfile::Builder::new().suffix(std::env::consts::DLL_SUFFIX).tempfile_in(folder)?.into_temp_path();
    fs::copy(path, &copy)?;
    Ok(copy)
}

pub(crate) fn explain(error: libloading::Error) -> String {
    format!("cannot load a library: {}", error.source().unwrap_or(&error))
}
