//! A solver's replies.

use crate::graph::Number;
use ironbird_ir::Kind;

#[derive(Debug, PartialEq)]
pub(super) enum Sexp<'a> {
    Atom(&'a str),
    List(Vec<Sexp<'a>>),
}

impl<'a> Sexp<'a> {
    /// The items of the list that a reply consists of.
    pub fn items(reply: &'a str) -> Option<Vec<Sexp<'a>>> {
        let mut open: Vec<Vec<Sexp>> = Vec::new();
        for piece in reply.split_inclusive(['(', ')']) {
            let atoms = piece.trim_end_matches(['(', ')']).split_whitespace().map(Sexp::Atom);
            open.last_mut().into_iter().zip([atoms]).for_each(|(list, atoms)| list.extend(atoms));
            if piece.ends_with('(') {
                open.push(Vec::new());
            } else if piece.ends_with(')') {
                let list = open.pop()?;
                match open.last_mut() {
                    Some(outer) => outer.push(Sexp::List(list)),
                    None => return Some(list),
                }
            }
        }
        None
    }

    /// The atom that it is or ends in.
    pub fn last_atom(&self) -> Option<&'a str> {
        match self {
            Sexp::Atom(atom) => Some(atom),
            Sexp::List(items) => items.last()?.last_atom(),
        }
    }

    /// None for a number that is too great, or irrational.
    pub fn value(&self, kind: Kind) -> Option<Number> {
        match (self, kind) {
            (_, Kind::Real) => self.real().filter(|real| real.is_finite()).map(|real| real.to_bits().into()),
            (Sexp::Atom(atom), Kind::Bool) => atom.parse::<bool>().ok().map(Number::from),
            (Sexp::Atom(atom), Kind::Int) => atom.parse().ok().filter(|&value| value < 1 << 100),
            (Sexp::List(items), _) => match &items[..] {
                [Sexp::Atom("-"), value] => Some(-value.value(kind)?),
                _ => None,
            },
        }
    }

    fn real(&self) -> Option<f64> {
        match self {
            Sexp::Atom(atom) => atom.parse().ok(),
            Sexp::List(items) => match &items[..] {
                [Sexp::Atom("-"), value] => Some(-value.real()?),
                [Sexp::Atom("/"), Sexp::Atom(a), Sexp::Atom(b)] => {
                    // Either may be too great for a double by itself.
                    let scaled = |digits: &str| {
                        format!("{digits}e-{}", b.len().saturating_sub(20) / 20 * 20).parse::<f64>().ok()
                    };
                    Some(scaled(a)? / scaled(b)?)
                }
                _ => None,
            },
        }
    }
}
