//! Why open parameters cannot be explored, or a mission exchanged.

ironbird_diagnostic::codes! {
    TOO_MANY_LEVELS = "IB1402":
        "The open parameters of a pairwise sample have at most 2,000 levels together.";
    NOT_EXPORTABLE = "IB1403":
        "SCXML holds what a mission computes as script, which has no machines or foreign parts. A file of stimuli \
         holds the inputs of a case that ran to its end, and no injections. One export writes at most 10,000 files.";
    BAD_MISSION_XML = "IB1404":
        "A mission's XML follows `schemas/mission-1.xsd`, and its expressions and statements are written as in the \
         language. Importing replaces a mission of the same name only if `--out` names the file that holds it.";
}
