//! What the server demands of literals: lists and maps of one type, and format strings that fit their arguments.

use crdsmith_model::prose::{code, count, shorten};

use super::Typed;
use crate::cel::library::printf::{self, Piece, Verb};
use crate::cel::syntax::{Call, Element, Expr, Kind, Mistake};
use crate::cel::types::Type;

pub(super) fn check(expr: &Expr, typed: &Typed) -> Result<(), Mistake> {
    // With each expression goes whether it is within a call of `format`, where types may mix.
    let mut pending = vec![(expr, false)];
    while let Some((expr, mut may_mix)) = pending.pop() {
        match &expr.kind {
            Kind::Call(call) if call.name == "format" => {
                may_mix = true;
                format_call(expr, call, typed)?;
            }
            Kind::List(items) if !may_mix => of_one_type(items.iter().map(|item| element(item, typed)))?,
            Kind::Map(entries) if !may_mix => {
                of_one_type(entries.iter().map(|(key, _)| (key, typed.type_of(key))))?;
                of_one_type(entries.iter().map(|(_, value)| element(value, typed)))?;
            }
            _ => {}
        }
        pending.extend(expr.kind.children().into_iter().rev().map(|child| (child, may_mix)));
    }
    Ok(())
}

fn element<'a, 's>(element: &'a Element, typed: &'a Typed<'s>) -> (&'a Expr, &'a Type<'s>) {
    match typed.type_of(&element.value) {
        Type::Optional(ty) if element.is_optional => (&element.value, ty),
        ty => (&element.value, ty),
    }
}

fn of_one_type<'a, 's: 'a>(mut parts: impl Iterator<Item = (&'a Expr, &'a Type<'s>)>) -> Result<(), Mistake> {
    let Some((_, first)) = parts.next() else { return Ok(()) };
    let Some((odd, ty)) = parts.find(|(_, ty)| *ty != first) else { return Ok(()) };
    let [first, ty] = [first, ty].map(|ty| code(&shorten(&ty.to_string(), 80)));
    Err(odd.mistake(format!("a literal cannot mix {first} and {ty}; wrap each of them in `dyn(…)`")))
}

fn format_call(expr: &Expr, call: &Call, typed: &Typed) -> Result<(), Mistake> {
    let template = call.target.as_ref().and_then(Expr::as_string);
    let (Some(template), [Expr { kind: Kind::List(args), .. }]) = (template, call.args.as_slice()) else {
        return Ok(());
    };
    let pieces = printf::parse(template).map_err(|message| expr.mistake(message))?;
    let verbs: Vec<_> = pieces.iter().filter_map(Piece::verb).collect();
    if verbs.len() != args.len() {
        let (wanted, given) = (count(verbs.len(), "value"), args.len());
        return Err(expr.mistake(format!("the format string takes {wanted}, and the list has {given}")));
    }
    verbs.into_iter().zip(args).try_for_each(|(verb, arg)| formattable(verb, &arg.value, typed))
}

fn formattable(verb: Verb, arg: &Expr, typed: &Typed) -> Result<(), Mistake> {
    let ty = typed.type_of(arg);
    if !verb.takes(ty) {
        return Err(arg.mistake(verb.refusal(&shorten(&ty.to_string(), 80))));
    }
    match arg.kind {
        Kind::List(_) | Kind::Map(_) => arg.kind.children().iter().try_for_each(|it| formattable(verb, it, typed)),
        _ => Ok(()),
    }
}
