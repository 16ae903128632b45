//! Both sides of each kind, made ready when a resource first has it.

use std::borrow::Cow;
use std::sync::OnceLock;

use crdsmith_diff::witness::Sides;
use crdsmith_model::{HeldCrd, Openable, Room};
use crdsmith_server::Kubernetes;
use foldhash::HashMap;

pub(super) struct Kinds<'a> {
    /// By group and kind.
    kinds: HashMap<(&'a str, &'a str), Kind<'a>>,
    room: Room,
    target: Kubernetes,
}

#[derive(Default)]
struct Kind<'a> {
    /// Of two CRDs with one kind, the first counts.
    old: Option<&'a HeldCrd>,
    /// Those that have the kind, or the name of OLD's CRD.
    new: Vec<&'a HeldCrd>,
    kept: OnceLock<Option<Sides<'a>>>,
}

impl<'a> Kinds<'a> {
    pub fn new(old: &'a [HeldCrd], new: &'a [HeldCrd], target: Kubernetes) -> Self {
        let key = |crd: &'a HeldCrd| (&*crd.heading().spec.group, &*crd.heading().spec.names.kind);
        let former_keys: HashMap<_, _> = old.iter().map(|crd| (crd.name(), key(crd))).collect();
        let mut kinds = HashMap::<_, Kind>::default();
        for crd in old {
            kinds.entry(key(crd)).or_default().old.get_or_insert(crd);
        }
        for crd in new {
            let former = former_keys.get(crd.name()).copied().filter(|former| *former != key(crd));
            former.into_iter().chain([key(crd)]).for_each(|key| kinds.entry(key).or_default().new.push(crd));
        }
        Self { kinds, room: Room::for_resources(), target }
    }

    /// `None` if neither side has the kind.
    pub fn with<R>(&self, group: &str, kind: &str, judge: impl FnOnce(Option<&'a HeldCrd>, &Sides) -> R) -> Option<R> {
        let kind = self.kinds.get(&(group, kind))?;
        let kept = kind.kept.get_or_init(|| {
            let keep = |crds: &[&'a HeldCrd]| crds.iter().map(|crd| crd.keep(&self.room)).collect::<Option<Vec<_>>>();
            Some(Sides::new(keep(kind.old.as_slice())?, keep(&kind.new)?, self.target))
        });
        if let Some(sides) = kept {
            return Some(judge(kind.old, sides));
        }
        let opened = [kind.old.as_slice(), &kind.new].map(|crds| Vec::from_iter(crds.iter().map(|crd| crd.open())));
        let [old, new] = opened.each_ref().map(|crds| crds.iter().map(Cow::as_ref).collect());
        Some(judge(kind.old, &Sides::new(old, new, self.target)))
    }
}
