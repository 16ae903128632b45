//! Which page each type is on, and how pages link to it.

use crdsmith_model::Definition;
use foldhash::HashMap;
use heck::ToKebabCase;

use crate::named_types::{Form, NamedTypes, Taken, TypeId, words};

pub(super) const INDEX: &str = "README.md";
const SHARED: &str = "shared-types";
/// A type of such a name would lose its anchor to the heading.
pub(super) const HEADINGS: [&str; 3] = ["Example", "Fields", "Types"];
/// Windows keeps these names for devices, whatever the extension.
const DEVICES: [&str; 4] = ["aux", "con", "nul", "prn"];

pub(super) struct Layout<'a> {
    pub pages: Vec<Page<'a>>,
    /// An index into `pages` for each root and struct.
    homes: HashMap<TypeId, usize>,
}

pub(super) struct Page<'a> {
    pub file: String,
    /// The page of shared types has none.
    pub definition: Option<&'a Definition>,
    /// Indices into [`Shapes::apis`].
    pub apis: Vec<usize>,
    /// By name.
    pub structs: Vec<TypeId>,
}

impl<'a> Layout<'a> {
    pub fn of(definitions: &'a [Definition], shapes: &NamedTypes) -> Self {
        let mut files = Taken::reserving(DEVICES.into_iter().chain(["readme", SHARED]));
        let mut pages: Vec<_> =
            definitions.iter().map(|crd| Page::new(&files.claim(&file_stem(crd)), Some(crd))).collect();
        pages.push(Page::new(SHARED, None));
        let by_crd: HashMap<_, _> = definitions.iter().map(std::ptr::from_ref).zip(0..).collect();
        let page_of = |api: usize| by_crd[&std::ptr::from_ref(shapes.apis[api].definition)];

        let mut homes = HashMap::default();
        for (id, shape) in shapes.iter().filter(|(_, shape)| shape.form != Form::Enum) {
            let first = page_of(shape.places[0].api);
            let is_shared = shape.places.iter().any(|place| page_of(place.api) != first);
            let home = if is_shared { definitions.len() } else { first };
            homes.insert(id, home);
            if shape.form == Form::Root {
                pages[home].apis.push(shape.places[0].api);
            } else {
                pages[home].structs.push(id);
            }
        }
        pages.iter_mut().for_each(|page| page.structs.sort_by_key(|id| &shapes[*id].name));
        pages.pop_if(|shared| shared.structs.is_empty());
        Self { pages, homes }
    }

    /// A link from `page` to a type, unless that is an enum, which has no section.
    pub fn link(&self, shapes: &NamedTypes, page: &Page, id: TypeId) -> Option<String> {
        let home = &self.pages[*self.homes.get(&id)?].file;
        let file = if *home == page.file { "" } else { home };
        let name = &shapes[id].name;
        Some(format!("[{name}]({file}#{})", name.to_lowercase()))
    }
}

impl<'a> Page<'a> {
    fn new(stem: &str, definition: Option<&'a Definition>) -> Self {
        Self { file: format!("{stem}.md"), definition, apis: Vec::new(), structs: Vec::new() }
    }
}

fn file_stem(definition: &Definition) -> String {
    let stem = words::snake(&definition.spec.names.kind).to_kebab_case();
    if stem.is_empty() { "resource".to_owned() } else { stem }
}
