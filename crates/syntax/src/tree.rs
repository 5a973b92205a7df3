//! The lossless tree. Its kinds are roles that every notation shares; a statement's first keyword says what it is.

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum SyntaxKind { $($(#[$doc])* $name,)* }
        const KINDS: &[SyntaxKind] = &[$(SyntaxKind::$name),*];
    };
}

kinds! {
    Whitespace,
    Newline,
    Comment,
    Keyword,
    Name,
    Number,
    Text,
    /// A symbol between two operands, `=` and `->` included.
    Operator,
    /// The `-` of a negation.
    Sign,
    /// `.` or `..`
    Dots,
    /// `,`, `:`, or the `;` of an array.
    Punctuation,
    /// A `;` between statements.
    Terminator,
    /// `(`, `[` or `{`
    Open,
    /// `)`, `]` or `}`
    Close,
    /// The free text between a unit's brackets.
    Unit,
    Unknown,

    File,
    Statement,
    /// Statements between braces.
    Block,
    /// Brackets that stand alone, and what they hold.
    Group,
    /// Brackets that belong to what precedes them: arguments, an index or bounds.
    Suffix,
    Expression,
    Path,
    /// What error recovery passed over.
    Skipped,
}

impl From<SyntaxKind> for rowan::SyntaxKind {
    fn from(kind: SyntaxKind) -> Self {
        Self(kind as u16)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Language {}

impl rowan::Language for Language {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        KINDS[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        kind.into()
    }
}

pub type SyntaxNode = rowan::SyntaxNode<Language>;
pub type SyntaxToken = rowan::SyntaxToken<Language>;
