//! Tells macros from ordinary calls, by name and number of arguments.

use super::{Access, Call, Expr, Kind, Macro, MacroKind, Mistake};

pub(super) fn call_or_macro(name: &str, target: Option<Expr>, mut args: Vec<Expr>) -> Result<Kind, Mistake> {
    match (target, shape(name, args.len())) {
        (None, _) if name == "has" && args.len() == 1 => presence_test(args.remove(0)),
        (Some(target), Some((kind, count))) => {
            let mut rest = args.split_off(count);
            let variables = variables(name, &args)?;
            let body = rest.pop().ok_or_else(|| target.mistake(format!("`{name}` lacks its last argument")))?;
            Ok(Kind::Macro(Box::new(Macro { kind, target, variables, filter: rest.pop(), body })))
        }
        (target, _) => Ok(Kind::Call(Box::new(Call { name: name.to_owned(), target, args }))),
    }
}

/// The macro, and how many of its arguments are variables.
fn shape(name: &str, arguments: usize) -> Option<(MacroKind, usize)> {
    Some(match (name, arguments) {
        ("all", 2 | 3) => (MacroKind::All, arguments - 1),
        ("exists", 2 | 3) => (MacroKind::Exists, arguments - 1),
        ("exists_one", 2 | 3) | ("existsOne", 3) => (MacroKind::ExistsOne, arguments - 1),
        ("filter", 2) => (MacroKind::Filter, 1),
        ("map", 2 | 3) => (MacroKind::Map, 1),
        ("transformList", 3 | 4) => (MacroKind::Map, 2),
        ("transformMap", 3 | 4) => (MacroKind::TransformMap, 2),
        ("transformMapEntry", 3 | 4) => (MacroKind::TransformMapEntry, 2),
        ("sortBy", 2) => (MacroKind::SortBy, 1),
        ("optMap", 2) => (MacroKind::OptMap, 1),
        ("optFlatMap", 2) => (MacroKind::OptFlatMap, 1),
        _ => return None,
    })
}

fn presence_test(argument: Expr) -> Result<Kind, Mistake> {
    match argument.kind {
        Kind::Select(mut select) if select.access != Access::Optional => {
            select.access = Access::Presence;
            Ok(Kind::Select(select))
        }
        _ => Err(argument.mistake("`has` takes a field, as in `has(self.name)`; for a map, write `'key' in self`")),
    }
}

fn variables(macro_name: &str, args: &[Expr]) -> Result<Vec<String>, Mistake> {
    let mut names = Vec::new();
    for arg in args {
        match &arg.kind {
            Kind::Name(name) if names.contains(name) || name == "__result__" => {
                return Err(arg.mistake(format!("the name `{name}` is taken; choose another for this variable")));
            }
            Kind::Name(name) => names.push(name.clone()),
            _ => return Err(arg.mistake(format!("`{macro_name}` needs the name of a variable here"))),
        }
    }
    Ok(names)
}
