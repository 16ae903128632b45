//! The bounds on what is read. `docs/sources.md` states them.

/// The bytes of a file of CRDs.
pub const CRD_FILE_BYTES: usize = 512 << 20;

/// The bytes of a file that is read whole, and of one object in a stream.
pub const FILE_BYTES: usize = 64 << 20;

/// Lists and maps within each other. Whatever walks a document may recurse this deep.
pub const NESTING: usize = 250;

/// The scalars, lists and maps in one object.
pub const VALUES: usize = 1_000_000;

/// The values that anchors and aliases may copy in one file, beyond as many as it spells out.
pub const ALIASED_VALUES: usize = 1_000_000;
