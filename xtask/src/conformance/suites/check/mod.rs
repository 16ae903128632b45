//! Whether `crdsmith check` refuses exactly the CRDs that the server refuses.

use anyhow::Result;

use crate::conformance::context::Context;
use crate::conformance::tally::Tally;

/// The recorded answers are still the server's.
pub fn cases(context: &Context) -> Result<String> {
    let mut tally = Tally::default();
    for case in crate::conformance::cases::read("check")? {
        let answer = context.api.try_create_crd(&case["crd"])?;
        tally.expect(case["server"]["accepted"] == answer.is_accepted(), || format!("{}: {answer}", case["id"]));
    }
    tally.finish("recorded answers confirmed")
}
