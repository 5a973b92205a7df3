//! Times the crate `sentil` on samples that are already in memory.
//!
//! Usage: `sentil_robustness FORMULA SAMPLES`. SAMPLES has a double for each of x and y in each row.
//! Prints the seconds that the robustness took, -1, and the robustness.

use sentil::{Formula, Trace};
use std::time::Instant;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [formula, samples] = &arguments[..] else { return Err("give a formula and a file".into()) };
    let bytes = std::fs::read(samples)?;
    let cells = bytes.as_chunks::<8>().0;
    let mut trace = Trace::indexed(cells.len() / 2);
    for (column, name) in ["x", "y"].into_iter().enumerate() {
        let values: Vec<f64> = cells.iter().skip(column).step_by(2).map(|&cell| f64::from_le_bytes(cell)).collect();
        trace.add_signal(name, values)?;
    }
    let (formula, began) = (Formula::parse(formula)?, Instant::now());
    let robustness = formula.robustness(&trace)?;
    println!("{} -1 {robustness}", began.elapsed().as_secs_f64());
    Ok(())
}
