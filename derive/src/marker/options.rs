//! The named options inside a marker such as `column(…)`.

use proc_macro2::Ident;

use crate::args::Arg;
use crate::errors::{Errors, unknown_option};
use crate::value::{Takes, Value};

/// An option's name, its key in a CRD, and its value.
pub type Spelling = (&'static str, &'static str, Takes);

pub struct Options {
    pub known: &'static [Spelling],
    pub required: &'static [&'static str],
}

impl Options {
    /// The options as the entries of an object in a CRD.
    pub fn read(&self, owner: &Ident, args: &[Arg], errors: &mut Errors) -> Vec<(String, Value)> {
        let mut entries: Vec<(String, Value)> = Vec::new();
        let mut all_known = true;
        for arg in args {
            let Some((_, key, takes)) = self.known.iter().find(|(name, ..)| arg.name == name) else {
                let names: Vec<_> = self.known.iter().map(|(name, ..)| *name).collect();
                errors.keep::<()>(Err(unknown_option(&arg.name, owner, &names)));
                all_known = false;
                continue;
            };
            if entries.iter().any(|(given, _)| given == key) {
                errors.add(&arg.name, format!("`{}` is given twice; remove one", arg.name));
            }
            entries.extend(errors.keep(takes.read(arg)).map(|value| ((*key).to_owned(), value)));
        }
        // A misspelt option is most likely the missing one.
        for missing in self.required.iter().filter(|name| all_known && !args.iter().any(|arg| arg.name == name)) {
            errors.add(owner, format!("`{owner}` needs `{missing} = \"…\"`"));
        }
        entries
    }

    pub fn read_list(&self, arg: &Arg, errors: &mut Errors) -> syn::Result<Value> {
        let example: Vec<_> = self.required.iter().map(|name| format!("{name} = \"…\"")).collect();
        let args = Arg::parse_all(arg.parts(&example.join(", "))?, errors);
        Ok(Value::Object(self.read(&arg.name, &args, errors)))
    }
}
