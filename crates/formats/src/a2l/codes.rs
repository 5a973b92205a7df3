//! Why an A2L file, or a calibration, is refused.

ironbird_diagnostic::codes! {
    BAD_A2L = "IB1811":
        "The A2L file breaks the format: a block is not closed, a parameter is missing, a name is given twice, or \
         something names a conversion, record layout or type that the file does not have.";
    UNSUPPORTED_OBJECT = "IB1812":
        "This A2L object cannot be read or calibrated, though the others can. The manual's page on calibration lists \
         the kinds of object, record layout and conversion that are supported.";
    BAD_TIE = "IB1813":
        "Write `a2l(\"file.a2l\", part, Name = part.member)`. A characteristic is tied to a parameter and a measurement \
         to a signal, of the same sizes and unit. An enum needs a verbal conversion with a label for each variant.";
    BAD_CALIBRATION = "IB1814":
        "A2L values belong to tests. A characteristic changes with `tune`, `sweep` and `open`, unless it is read-only, \
         and a scenario cannot also change the parameter that it is tied to. A measurement is only read.";
    UNREACHED_OBJECT = "IB1815":
        "In this profile no C stands in for the part, and the A2L object is tied to nothing that runs. Tie it with \
         `Name = part.member` among the arguments of `a2l`, or leave this scenario out of the run.";
}
