//! Why a table, a recording or a requirements file is refused.

ironbird_diagnostic::codes! {
    BAD_TABLE = "IB0901":
        "A table is a CSV, TSV or xlsx file with a row of column names above its values. Title rows, empty rows and \
         a row of units are allowed. Text is UTF-8, or UTF-16 with a byte order mark.";
    BAD_CELL = "IB0902":
        "A cell does not hold a value of its signal's type. A bool is TRUE, FALSE, 1 or 0, and an enum's value is \
         its variant's name or position.";
    AMBIGUOUS_NUMBER = "IB0903":
        "In a number such as 1,234 the mark may start the decimals or group thousands, and no other number in the \
         file settles which. Save the file without thousands separators and with another number of decimals.";
    BAD_UNIT = "IB0904":
        "A unit in a file is converted to the unit that the signal declares, and never ignored. Declare the signal's \
         unit, as in `input p: real [bar]`. Units that ironbird does not know must be spelt alike on both sides.";
    MISSING_COLUMN = "IB0905":
        "No column or channel has the name of a signal that is needed. Names match regardless of letter case, \
         spaces and underscores.";
    AMBIGUOUS_COLUMN = "IB0906":
        "Several columns or channels could be the same signal, and ironbird does not guess. Rename one, or say \
         which is meant.";
    BAD_TIME = "IB0907":
        "Every row needs a time, and time never runs backwards. The column is named `time`, `t` or `timestamp`, and \
         holds seconds unless its header gives another unit.";
    BAD_MDF = "IB0908":
        "The file is damaged, or is not MDF 4, or a channel that is needed is stored in a way that gives no single \
         value per sample. Convert an MDF 3 file to MDF 4 first.";
    BAD_REQUIREMENTS_FILE = "IB0909":
        "`import` takes each requirement's ID and text from ReqIF, or from two columns of a table. `--id` and \
         `--text` name the attributes or columns. No two requirements may share an ID.";
    UNKNOWN_COLUMN = "IB0910":
        "Every column of test vectors or of a sweep must name a signal, since a misspelt one would test nothing. \
         A column named `note`, `comment` or `description`, or whose name starts with `#`, is left alone.";
    BAD_VECTORS = "IB0911":
        "Test vectors have a time column in whole ticks, columns for free inputs, and columns for expected values. \
         A sweep's table has a value in every cell.";
    BAD_MONITORING = "IB0912":
        "`monitor` judges the formal requirements of one system. Its options name requirements and signals as the \
         project does, and times as durations such as `1.5s`.";
    RECORDING_FAULT = "IB0913":
        "A requirement has no value at some sample, as after a division by zero, so the recording gets no verdict. \
         Guard the expression, as in `n != 0 => x / n < 1`.";
    MISSING_SAMPLES = "IB0930":
        "An empty cell, a NaN, and an invalid or stale sample are missing. What depends on one is left open: it neither \
         fulfils nor violates a requirement. With `--max-age`, an empty cell holds the value before it.";
    UNKNOWN_IMPORT = "IB0914":
        "`import` tells a file's format by its extension. `ironbird help import` lists them.";
}
