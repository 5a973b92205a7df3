//! The sizes of FMI 3's arrays.

use super::description::{invalid, parsed};
use super::variables::Variable;
use ironbird_diagnostic::Diagnostic;
use ironbird_ir::Value;
use ironbird_ir::foreign::{PortRole, Size};
use roxmltree::Node;
use std::collections::HashMap;

pub fn dimensions<'a>(variable: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    variable.children().filter(|child| child.has_tag_name("Dimension"))
}

/// Gives each array the shape that it starts with, and lists the sizes that structural parameters set.
/// `nodes` declare the `variables`.
pub fn shape(variables: &mut [Variable], nodes: &[Node]) -> Result<Vec<Size>, Diagnostic> {
    let by_reference: HashMap<u32, usize> = variables.iter().enumerate().map(|(at, it)| (it.reference, at)).collect();
    let mut sizes = Vec::new();
    for (array, &node) in nodes.iter().enumerate() {
        for (dimension, written) in dimensions(node).enumerate() {
            let len = if written.has_attribute("start") {
                parsed(written, "start")?
            } else {
                let source = by_reference.get(&parsed(written, "valueReference")?).copied();
                let (param, len) = (source.and_then(|source| Some((source, length(&variables[source])?))))
                    .ok_or_else(|| invalid(written, "this dimension refers to no variable that starts as a size"))?;
                if matches!(variables[param].port.role, PortRole::Param { .. }) {
                    sizes.push(Size { array, dimension, param });
                }
                len
            };
            variables[array].port.shape.push(len);
        }
        let port = &variables[array].port;
        let count = port.shape.iter().fold(1, |count: usize, &len| count.saturating_mul(len as usize));
        if port.start.len() > 1 && port.start.len() != count {
            return Err(invalid(
                node,
                format!("`{}` has {count} elements and {} start values", port.name, port.start.len()),
            ));
        }
    }
    Ok(sizes)
}

fn length(variable: &Variable) -> Option<u32> {
    match variable.port.start[..] {
        [Value::Int(len)] if !variable.is_text() => len.try_into().ok(),
        _ => None,
    }
}
