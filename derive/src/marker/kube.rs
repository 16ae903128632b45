//! The `kube` marker: where the user's own kube and k8s-openapi are.

use syn::{LitStr, Path, parse_quote};

use super::Effect;
use crate::args::{Arg, Form};
use crate::errors::{Errors, fail, unknown_option};
use crate::value::Takes;

pub struct Crates {
    pub kube: Path,
    pub k8s_openapi: Path,
}

/// `kube`, `kube = PATH` or `kube(crate = PATH, k8s_openapi = PATH)`.
pub fn parse(arg: &Arg, errors: &mut Errors) -> syn::Result<Effect> {
    let mut crates = Crates { kube: parse_quote!(::kube), k8s_openapi: parse_quote!(::k8s_openapi) };
    if Takes::Flag.read(arg).is_ok() {
        return super::schema::flag(arg, Effect::Kube(Box::new(crates)));
    }
    if let Form::Value(_) = arg.form {
        crates.kube = path(arg)?;
        return Ok(Effect::Kube(Box::new(crates)));
    }
    for option in Arg::parse_all(arg.parts("crate = my_kube")?, errors) {
        match option.name.to_string().as_str() {
            "crate" => crates.kube = path(&option)?,
            "k8s_openapi" => crates.k8s_openapi = path(&option)?,
            _ => return Err(unknown_option(&option.name, &arg.name, &["crate", "k8s_openapi"])),
        }
    }
    Ok(Effect::Kube(Box::new(crates)))
}

/// With or without the quotes that kube-derive wants.
fn path(arg: &Arg) -> syn::Result<Path> {
    let help = format!("`{0}` takes the path of a crate, as in `{0} = ::my_crate`", arg.name);
    let Form::Value(tokens) = &arg.form else { return fail(&arg.name, help) };
    let quoted = || syn::parse2::<LitStr>(tokens.clone())?.parse();
    syn::parse2(tokens.clone()).or_else(|_| quoted()).or_else(|_| fail(tokens, help))
}
