//! Future formulas with their negations pushed inwards, over numbered propositions.

use ironbird_ir::formula::Window;
use rustc_hash::FxHashMap;

pub(crate) type NodeId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Const(bool),
    /// A proposition has a value.
    Literal(usize, bool),
    And(NodeId, NodeId),
    Or(NodeId, NodeId),
    /// It needs a real tick, also where it comes from a negation.
    Next(NodeId),
    Until(Limit, NodeId, NodeId),
    Release(Limit, NodeId, NodeId),
}

/// In nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Limit {
    None,
    Within(i64),
    /// The right side counts after exactly this time, and not before.
    At(i64),
}

#[derive(Default)]
pub(crate) struct Nnf {
    nodes: Vec<Node>,
    ids: FxHashMap<Node, NodeId>,
}

impl std::ops::Index<NodeId> for Nnf {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Nnf {
    pub fn add(&mut self, node: Node) -> NodeId {
        *self.ids.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn and(&mut self, a: NodeId, b: NodeId) -> NodeId {
        self.join(true, a, b)
    }

    /// `and` if the neutral value is true, and `or` if it is false.
    pub fn join(&mut self, neutral: bool, a: NodeId, b: NodeId) -> NodeId {
        match (self[a], self[b]) {
            (Node::Const(value), _) => [a, b][usize::from(value == neutral)],
            (_, Node::Const(value)) => [b, a][usize::from(value == neutral)],
            _ => self.add(if neutral { Node::And(a, b) } else { Node::Or(a, b) }),
        }
    }

    /// `left until right`, or else `left release right`.
    pub fn wait(&mut self, is_until: bool, window: Window, left: NodeId, right: NodeId) -> NodeId {
        let operator = if is_until { Node::Until } else { Node::Release };
        let inner = match window.high.map(|high| high - window.low) {
            Some(0) => right,
            span => self.add(operator(span.map_or(Limit::None, Limit::Within), left, right)),
        };
        if window.low == 0 { inner } else { self.add(operator(Limit::At(window.low), left, inner)) }
    }

    pub fn eventually(&mut self, window: Window, operand: NodeId) -> NodeId {
        let always = self.add(Node::Const(true));
        self.wait(true, window, always, operand)
    }

    /// Whether it asks for something that no finite trace can be too late for.
    pub fn has_liveness(&self, id: NodeId) -> bool {
        match self[id] {
            Node::Const(_) | Node::Literal(..) => false,
            Node::Until(Limit::None, ..) => true,
            Node::Next(a) => self.has_liveness(a),
            Node::And(a, b) | Node::Or(a, b) | Node::Until(_, a, b) | Node::Release(_, a, b) => {
                self.has_liveness(a) || self.has_liveness(b)
            }
        }
    }
}
