//! One function for each parser, which takes any bytes and panics only on a fault of ours.

mod files;
mod languages;

pub type Target = fn(&[u8]);

pub const TARGETS: &[(&str, Target)] = &[
    ("source", languages::source),
    ("expressions", languages::expressions),
    ("lustre", languages::lustre),
    ("chart", languages::chart),
    ("mission", languages::mission),
    ("dbc", languages::dbc),
    ("a2l", files::a2l),
    ("log", files::log),
    ("frames", files::frames_judged),
    ("table", files::table),
    ("recording", files::recording),
    ("mdf", files::recording),
    ("reqif", files::reqif),
    ("unit", files::unit),
    ("fmu", files::fmu),
];

pub fn target(name: &str) -> Option<Target> {
    TARGETS.iter().find(|(known, _)| *known == name).map(|&(_, target)| target)
}
