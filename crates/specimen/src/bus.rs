//! Random buses, as a DBC file and a system that sends and receives every signal.

use crate::expr::pick;
use fastrand::Rng;
use std::fmt::Write;

/// Lengths, and what follows them up to the limits. Each holds the small values that inputs mostly take.
const INTEGERS: [(u32, &str); 5] =
    [(7, "- (0.2,0)"), (12, "+ (0.01,-20.5)"), (17, "- (-0.125,3)"), (33, "- (1e-6,0)"), (64, "- (0.5,0)")];
const CHECKSUMS: [&str; 4] = ["xor", "sum(7)", "crc8_j1850", "crc8_autosar(1, 2)"];
const LENGTH: u32 = 20;

/// The source text and the DBC file.
pub fn project(rng: &mut Rng) -> (String, String) {
    let mut dbc = format!("BU_: N\nBO_ 1 M: {LENGTH} N\n");
    dbc += " SG_ Sum : 0|8@1+ (1,0) [0|0] \"\" N\n SG_ Count : 8|3@1+ (1,0) [0|0] \"\" N\n";
    dbc += " SG_ Page M : 11|4@1- (1,0) [0|0] \"\" N\n";
    let (mut body, mut floats, mut byte) = (String::new(), String::new(), 2);
    while byte + 9 <= LENGTH {
        let is_float = rng.u8(..3) == 0;
        let (bits, scaling) = if is_float { (*pick(rng, &[32, 64]), "- (0.5,1)") } else { *pick(rng, &INTEGERS) };
        let (position, order, page) = (byte * 8 + rng.u32(..8), rng.u32(..2), pick(rng, &["", "", "m1", "m2"]));
        let start = if order == 0 { position ^ 7 } else { position };
        let _ = writeln!(dbc, " SG_ S{byte} {page} : {start}|{bits}@{order}{scaling} [0|0] \"\" N");
        if is_float {
            let _ = writeln!(floats, "SIG_VALTYPE_ 1 S{byte} : {};", bits / 32);
        }
        let _ = writeln!(body, "input x{byte}: real\ncan.M.S{byte} = x{byte}");
        let _ = writeln!(body, "output y{byte}: real\ny{byte} = copy.M.S{byte}");
        byte = (position + bits).div_ceil(8);
    }
    let (cycle, checksum) = (pick(rng, &[0, 10, 25]), pick(rng, &CHECKSUMS));
    let bus = format!("dbc(\"bus.dbc\", M.every = {cycle} ms, Count = counter(5), Sum = {checksum})");
    let source = format!(
        "system Buses {{\ntick 10 ms\npart can: {bus}\npart copy: {bus}\ninput page: int\ncan.M.Page = page\n{body}\
         copy.M.bytes = can.M.bytes\ncopy.M.send = can.M.arrived\n\
         output ok: bool\nok = copy.M.counter_ok and copy.M.checksum_ok\n}}\n"
    );
    (source, dbc + &floats)
}
