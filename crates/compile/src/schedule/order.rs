//! Dependency order of numbered nodes.

use ironbird_ir::model::SignalId;

/// The most loops that are traced, which keeps a tangled model's check linear.
const LOOP_LIMIT: usize = 20;

/// A node needs a signal from the node that writes it.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub writer: usize,
    pub signal: SignalId,
}

#[derive(Default)]
pub struct Order {
    /// Every node, each after those that it needs, and otherwise by number.
    pub nodes: Vec<usize>,
    /// Loops with no node in common, each in the direction that values flow.
    pub loops: Vec<Vec<Need>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// At this depth of the search.
    Open(usize),
    Placed,
}

/// `needs` has a list for each node.
pub fn order(needs: &[Vec<Need>]) -> Order {
    let mut order = Order::default();
    let mut marks = vec![Mark::Unseen; needs.len()];
    // The open nodes, each with how many of its needs have been followed.
    let mut stack: Vec<(usize, usize)> = Vec::new();
    // The open nodes below this depth may be in a loop that is already traced.
    let mut untraced = 0;
    for start in 0..needs.len() {
        if marks[start] == Mark::Unseen {
            marks[start] = Mark::Open(0);
            stack.push((start, 0));
        }
        while let Some((node, followed)) = stack.last_mut() {
            let Some(need) = needs[*node].get(*followed) else {
                marks[*node] = Mark::Placed;
                order.nodes.push(*node);
                stack.pop();
                untraced = untraced.min(stack.len());
                continue;
            };
            *followed += 1;
            match marks[need.writer] {
                Mark::Unseen => {
                    marks[need.writer] = Mark::Open(stack.len());
                    stack.push((need.writer, 0));
                }
                Mark::Open(depth) if depth >= untraced && order.loops.len() < LOOP_LIMIT => {
                    order
                        .loops
                        .push(stack[depth..].iter().rev().map(|&(node, followed)| needs[node][followed - 1]).collect());
                    untraced = stack.len();
                }
                Mark::Open(_) | Mark::Placed => {}
            }
        }
    }
    order
}
