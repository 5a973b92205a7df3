//! The FMI importer: co-simulation and model exchange, versions 2 and 3.

mod api;
mod archive;
mod arrays;
mod batch;
mod description;
mod driver;
mod exchange;
mod fmi2;
mod fmi3;
mod log;
mod params;
mod python;
mod sources;
mod texts;
mod transfer;
mod variables;
mod wiring;

use crate::platform;
use api::Setup;
use archive::Archive;
use description::{Description, Version};
use driver::Driver;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::foreign::{FmuSettings, Interface, Link, Part};
pub use log::mirror_logs;
pub use python::VARIABLE as PYTHON_VARIABLE;
use std::path::Path;

const DESCRIPTION_FILE: &str = "modelDescription.xml";

#[derive(Debug)]
pub struct Unpacked {
    pub interface: Interface,
    /// Whether its library was built from its sources, so that the compiler bears on its results.
    pub is_built: bool,
}

/// Unpacks what this platform needs of an FMU into an empty folder, and describes it. Loads no code.
pub fn unpack_fmu(archive: &[u8], folder: &Path) -> Result<Unpacked, Diagnostic> {
    let mut archive = Archive::open(archive)?;
    let description = Description::parse(&archive.read_description()?, FmuSettings::default())?;
    let platform = archive.platform_with(&description.library_file());
    let is_built = platform.is_err() && sources::unpack_and_build(&mut archive, &description.kinds, folder)?;
    if !is_built {
        archive.unpack(platform?, folder, false)?;
    }
    Ok(Unpacked { interface: description.into_interface(), is_built })
}

/// Describes an FMU without unpacking it, whichever platforms it is for.
pub fn describe_fmu(archive: &[u8]) -> Result<Interface, Diagnostic> {
    Ok(Description::parse(&Archive::open(archive)?.read_description()?, FmuSettings::default())?.into_interface())
}

pub fn load(folder: &Path, settings: FmuSettings, link: &Link) -> Result<Box<dyn Part>, String> {
    let unreadable = |error| format!("cannot read the FMU in {}: {error}", folder.display());
    let folder = std::path::absolute(folder).map_err(unreadable)?;
    let text = std::fs::read(folder.join(DESCRIPTION_FILE)).map_err(unreadable)?;
    let description = Description::parse(&text, settings).map_err(|refusal| refusal.message)?;
    let library = (platform::fmi_platforms().iter())
        .map(|platform| folder.join("binaries").join(platform).join(description.library_file()))
        .find(|path| path.is_file())
        .ok_or("the FMU has no binary for this platform")?;
    let resources = folder.join("resources");
    platform::share_maths_library();
    let python = python::Python::needed_by(&resources)?;
    let setup = Setup { link: link.clone(), description, library, resources, python, log: log::Log::open(&link.name) };
    Ok(match setup.description.version {
        Version::Fmi2 => Box::new(Driver::<fmi2::Fmi2>::load(setup)?),
        Version::Fmi3 => Box::new(Driver::<fmi3::Fmi3>::load(setup)?),
    })
}
