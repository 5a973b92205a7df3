//! Why a past run, a pack, a request or a set of shards is refused.

ironbird_diagnostic::codes! {
    NO_HISTORY = "IB0801":
        "History is kept in the project's `.ironbird` folder, which may not be written. The run and its reports are \
         as they would be, but it is not kept. `--no-history` asks for just that.";
    UNKNOWN_RUN = "IB0802":
        "A run is named by its number in `ironbird history`, by `last` or `last~N`, or by the folder of its pack.";
    DAMAGED_RUN = "IB0803":
        "A stored run cannot be read: something else has changed its file, or a later version of ironbird wrote it. \
         Other runs are not affected.";
    OCCUPIED = "IB0804":
        "`--evidence` takes a folder that is new, is empty, or holds nothing but an earlier pack, which it replaces. \
         The folder is put in its place in one step, so it can be neither the current folder nor a mount point.";
    NOT_A_PACK = "IB0805":
        "A pack is a folder that `--evidence` wrote. It has a file `manifest.sha256`.";
    ALTERED = "IB0806":
        "A file of the pack was changed, removed or added after the pack was written, so it is no longer evidence. \
         Take an untouched copy, or run again.";
    BAD_REQUEST = "IB0807":
        "`--request` takes the `request.json` of a pack, or the pack itself.";
    OTHER_PROJECT = "IB0808":
        "A request holds the hash of every file that its run read, and runs only on the same files. The pack's \
         `record.json` names the git revision.";
    BAD_SHARDS = "IB0809":
        "`merge` takes each shard of one run exactly once. All must have the same files, selection, seed, options, \
         number of shards and version of ironbird.";
    SLURM = "IB0810":
        "`--slurm` needs `sbatch`, `squeue` and `scancel`, and nodes that see ironbird and the project's folder \
         under the same paths. A lost shard is submitted again twice before the run gives up.";
}
