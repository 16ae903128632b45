//! Declares a set of rules, each with its id, its usual level and its texts.

macro_rules! rules {
    ($($rule:ident $id:literal $level:ident $summary:literal $remedy:literal)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule { $($rule),+ }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),+];

            pub fn id(self) -> &'static str {
                match self { $(Self::$rule => $id),+ }
            }

            pub fn level(self) -> crdsmith_model::Level {
                match self { $(Self::$rule => crdsmith_model::Level::$level),+ }
            }

            /// One sentence.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$rule => $summary),+ }
            }

            pub fn remedy(self) -> &'static str {
                match self { $(Self::$rule => $remedy),+ }
            }
        }
    };
}

pub(crate) use rules;
