//! The parser's place among the tokens, and the limits that keep every later pass from recursing too deeply.

use crdsmith_model::prose::{code, shorten};

use super::lexer::{Token, tokens};
use super::macros::call_or_macro;
use super::{Expr, Kind, Mistake, Span};

/// The server's limit on brackets within brackets, and on chains of operators and fields.
const MAX_NESTING: usize = 250;
/// Our own limit on both together.
const MAX_HEIGHT: usize = 300;

pub(super) type Parsed<T = Expr> = Result<T, Mistake>;

pub(super) struct Parser<'s> {
    source: &'s str,
    /// The next token is the last.
    pending: Vec<(Token<'s>, Span)>,
    /// Where the token that was taken last ends.
    end: usize,
    /// By the id of an expression.
    heights: Vec<Height>,
    pub open: Open,
}

/// How many productions of each kind the server's parser would be inside of.
#[derive(Clone, Copy, Default)]
pub(super) struct Open {
    pub relations: usize,
    pub calculations: usize,
}

#[derive(Clone, Copy, Default)]
struct Height {
    all: usize,
    /// The server counts only binary operators, conditionals, fields and methods.
    chained: usize,
}

impl<'s> Parser<'s> {
    pub fn new(source: &'s str) -> Parsed<Self> {
        let mut pending = tokens(source)?;
        pending.reverse();
        Ok(Self { source, pending, end: 0, heights: Vec::new(), open: Open::default() })
    }

    pub fn peek(&self, ahead: usize) -> &Token<'s> {
        self.pending.iter().nth_back(ahead).map_or(&Token::End, |(token, _)| token)
    }

    pub fn position(&self) -> usize {
        self.pending.last().map_or(self.source.len(), |(_, span)| span.start)
    }

    pub fn take(&mut self) {
        if let Some((_, span)) = self.pending.pop() {
            self.end = span.end;
        }
    }

    pub fn accept(&mut self, symbol: &str) -> bool {
        let is_next = matches!(self.peek(0), Token::Symbol(next) if *next == symbol);
        if is_next {
            self.take();
        }
        is_next
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.accept(symbol) { Ok(()) } else { Err(self.unexpected(&code(symbol))) }
    }

    pub fn name(&mut self, wanted: &str) -> Parsed<&'s str> {
        let Token::Name(name) = *self.peek(0) else { return Err(self.unexpected(wanted)) };
        self.take();
        Ok(name)
    }

    pub fn unexpected(&self, wanted: &str) -> Mistake {
        let next = self.pending.last().and_then(|(_, span)| self.source.get(span.clone()));
        let found = next.filter(|text| !text.is_empty()).map_or("the end".to_owned(), |text| code(&shorten(text, 30)));
        Mistake::new(self.position(), format!("expected {wanted}, but found {found}"))
    }

    /// Returns what to restore on leaving.
    pub fn enter(&mut self, more: Open) -> Parsed<Open> {
        let outside = self.open;
        self.open.relations += more.relations;
        self.open.calculations += more.calculations;
        if self.open.relations.max(self.open.calculations) > MAX_NESTING {
            return Err(too_deep(self.position(), "the limit", MAX_NESTING));
        }
        Ok(outside)
    }

    pub fn call(&mut self, start: usize, name: &str, target: Option<Expr>, args: Vec<Expr>) -> Parsed {
        self.node(start, call_or_macro(name, target, args)?)
    }

    /// An expression from `start` to the last token taken.
    pub fn node(&mut self, start: usize, kind: Kind) -> Parsed {
        let mut height = Height::default();
        for child in kind.children().into_iter().filter_map(|child| self.heights.get(child.id)) {
            height = Height { all: height.all.max(child.all), chained: height.chained.max(child.chained) };
        }
        height.all += 1;
        height.chained += usize::from(is_chained(&kind));
        if height.chained > MAX_NESTING {
            return Err(too_deep(start, "the limit", MAX_NESTING));
        }
        if height.all > MAX_HEIGHT {
            return Err(too_deep(start, "crdsmith's limit", MAX_HEIGHT));
        }
        self.heights.push(height);
        Ok(Expr { id: self.heights.len() - 1, span: start..self.end, kind })
    }
}

fn is_chained(kind: &Kind) -> bool {
    match kind {
        Kind::Select(_) | Kind::Macro(_) => true,
        Kind::Call(call) => {
            let is_operator = call.name == "in" || call.name.starts_with(|c: char| !c.is_alphabetic() && c != '_');
            call.target.is_some() || is_operator && call.args.len() > 1
        }
        Kind::Literal(_) | Kind::Name(_) | Kind::Logic(..) | Kind::List(_) | Kind::Map(_) | Kind::Message(_) => false,
    }
}

fn too_deep(at: usize, whose: &str, limit: usize) -> Mistake {
    Mistake::new(at, format!("it is nested deeper than {whose} of {limit} levels; split it into several rules"))
}
