//! Why an FMU is refused.

ironbird_diagnostic::codes! {
    BROKEN_ARCHIVE = "IB0401":
        "An FMU is a zip archive with `modelDescription.xml` at its top. This file is damaged or is something else. \
         Export or copy it again.";
    ESCAPING_ENTRY = "IB0402":
        "An entry of the FMU's archive names a place outside the folder that it is unpacked into. \
         No exporter writes that, so do not trust the file.";
    TOO_LARGE = "IB0403":
        "The FMU inflates beyond a limit: 2 GiB in all, 256 MiB for `modelDescription.xml`, or 100,000 entries.";
    BAD_DESCRIPTION = "IB0404":
        "The FMU's `modelDescription.xml` is not well-formed XML in UTF-8, or breaks the FMI standard. \
         Export the FMU again, or mend the line that the message names.";
    UNSUPPORTED_FMU = "IB0405":
        "Only co-simulation and model exchange of FMI 2 and FMI 3 can run. Export the model as one of those. Model \
         exchange cannot have a clock that its importer must activate at set times.";
    NO_BINARY = "IB0406":
        "The FMU holds no shared library for this operating system and processor, and lists no sources to build one from. \
         Export it for this platform, or run on one that it has.";
    CANNOT_UNPACK = "IB0407":
        "The FMU could not be written to the temporary folder. Check that the folder is writable and has room.";
    CANNOT_BUILD = "IB0408":
        "An FMU without a binary for this platform is built from its sources, with the compiler that `CC` names. They \
         must be C, and need no library but the standard one. Build the FMU with its exporter, or export a binary.";
}
