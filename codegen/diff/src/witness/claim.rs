//! Which symptoms each rule of the diff can cause.

use crdsmith_server::validate::{Cause, Segment};

use super::symptom::{Kind, Loss, Symptom};
use crate::{Place, Rule};

/// What a change can do to a resource, at the change's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// The value is lost.
    Field,
    /// The field's absence is refused.
    Required,
    /// The value is refused for one of these causes.
    Keyword(&'static [Cause]),
    /// A null is refused or lost.
    Null,
    Unique,
    Junctors,
    Rule,
    Default,
    /// Anything at or below the place may be refused or lost.
    Shape,
    /// Whatever the schema does not declare is lost.
    Pruning,
    /// Every resource of the version is refused.
    Version,
    /// Every resource of the CRD is refused.
    Kind,
    /// A write to the resource no longer sets `status`.
    Status,
    /// The value is lost on its way to storage.
    Storage,
}

impl Claim {
    /// `None` for a rule whose changes no resource shows.
    #[rustfmt::skip]
    pub fn of(rule: Rule) -> Option<Self> {
        use Rule::*;
        Some(match rule {
            FieldRemoved | FieldRenamed | FieldMoved => Self::Field,
            RequiredFieldAdded | FieldMadeRequired => Self::Required,
            EnumTightened => Self::Keyword(&[Cause::Enum]),
            MinimumRaised => Self::Keyword(&[Cause::Minimum]),
            MaximumLowered => Self::Keyword(&[Cause::Maximum]),
            MultipleTightened => Self::Keyword(&[Cause::MultipleOf]),
            LengthTightened | ItemCountTightened | PropertyCountTightened => {
                Self::Keyword(&[Cause::TooSmall, Cause::TooLarge])
            }
            PatternTightened => Self::Keyword(&[Cause::Pattern]),
            FormatTightened => Self::Keyword(&[Cause::Format, Cause::Type]),
            UnknownFieldsRefused => Self::Keyword(&[Cause::Forbidden]),
            NullableRemoved => Self::Null,
            ListMadeUnique => Self::Unique,
            CombinationTightened | CombinationLoosened => Self::Junctors,
            RuleTightened | RuleLoosened | RuleHarmless => Self::Rule,
            DefaultedFieldAdded | DefaultAdded | DefaultChanged | DefaultRemoved => Self::Default,
            PreserveRemoved | PruningEnabled => Self::Pruning,
            VersionRemoved | StorageVersionRemoved | VersionUnserved => Self::Version,
            CrdRemoved | KindChanged => Self::Kind,
            StatusSubresourceAdded => Self::Status,
            VersionsLoseFields | StorageChanged => Self::Storage,

            FieldDeclared | FieldUndeclared | TypeChanged | TypeNarrowed | MapToStruct | StructToMap | EmbeddedAdded
            | EmbeddedRemoved | Unclassified => Self::Shape,
            // Usually safe. Where the schema around one makes it not, any symptom at its place is its doing.
            FieldAdded | FieldMadeOptional | TypeWidened | NullableAdded | PreserveAdded | UnknownFieldsAllowed
            | EnumLoosened | MinimumLowered | MaximumRaised | MultipleLoosened | LengthLoosened | ItemCountLoosened
            | PropertyCountLoosened | PatternLoosened | FormatLoosened | ConstraintRestated => Self::Shape,

            ListMergingChanged | MapMergingChanged | MergingRestated | VersionAdded | UnservedVersionRemoved
            | VersionServed | VersionDeprecated | VersionUndeprecated | VersionsDisagree | ConversionChanged
            | FieldDeprecated | FieldUndeprecated
            | CrdAdded | CrdRefused | CrdApiChanged | PruningDisabled | ScopeChanged | NameAdded | NameRemoved
            | MetadataChanged | StatusSubresourceRemoved | ScaleAdded | ScaleRemoved | ScaleChanged | ColumnAdded
            | CrdUnusable | CrdTooLarge | KubernetesRaised | FieldUnwritable | PreferredVersionChanged
            | ColumnRemoved | ColumnChanged | SelectableFieldAdded | SelectableFieldRemoved => return None,
        })
    }

    /// The version whose resources the change reaches. `None` stands for all.
    pub fn version(self, place: &Place) -> Option<&str> {
        // Where the storage version moves, the place names the new one.
        place.version.as_deref().filter(|_| self != Self::Storage || place.path.is_some())
    }

    /// Whether it covers a symptom that lies at `below` from the place of the change.
    pub fn covers(self, symptom: &Symptom, below: &[Segment]) -> bool {
        let cause = symptom.refusal().map(|error| error.cause);
        let is_pruned = matches!(symptom.kind, Kind::Lost(Loss::Pruned));
        let is_here = below.is_empty();
        match self {
            Self::Field => is_here && matches!(symptom.kind, Kind::Lost(_) | Kind::LostDefault),
            Self::Required => is_here && cause == Some(Cause::Required),
            Self::Keyword(causes) => is_here && cause.is_some_and(|cause| causes.contains(&cause)),
            Self::Null => {
                is_here && (is_pruned || cause.is_some_and(|cause| matches!(cause, Cause::Type | Cause::Required)))
            }
            Self::Unique => below.len() <= 1 && cause == Some(Cause::Duplicate),
            Self::Junctors => cause.is_some_and(is_keyword),
            Self::Rule => is_here && matches!(cause, Some(Cause::Rule(_))),
            Self::Default => !symptom.breaks() || (is_here && cause == Some(Cause::Required)),
            Self::Shape => cause != Some(Cause::Version),
            Self::Pruning => is_pruned,
            Self::Version | Self::Kind => cause == Some(Cause::Version),
            Self::Status => is_pruned && matches!(below, [Segment::Key(key)] if key == "status"),
            Self::Storage => cause.is_none() && !is_pruned,
        }
    }

    /// Of several claims at one place, the narrowest gets a symptom.
    pub(super) fn breadth(self) -> u8 {
        match self {
            Self::Shape => 2,
            Self::Junctors | Self::Pruning | Self::Storage | Self::Null => 1,
            _ => 0,
        }
    }
}

/// Whether a branch of a junctor can be behind an error.
fn is_keyword(cause: Cause) -> bool {
    !matches!(cause, Cause::Version | Cause::Duplicate | Cause::Metadata | Cause::Scale | Cause::Rule(_))
}
