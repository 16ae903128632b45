//! Generated templates, rendered and installed by Helm.

use std::fs;

use anyhow::Result;
use crdsmith::Definition;
use serde_json::{Value, json};

use super::{expect_equal, name, read_crds};
use crate::conformance::context::{Context, stdout};
use crate::conformance::crds::CRDS;
use crate::conformance::tally::Tally;

/// The descriptions of these CRDs hold `{{` and `<no value>`, which Helm would run and erase.
pub fn helm(context: &Context) -> Result<String> {
    let helm = |arguments: &[&str]| stdout(context.program("helm")?.args(arguments));
    let mut tally = Tally::default();
    fs::create_dir(context.scratch().join("chart"))?;
    fs::write(context.scratch().join("chart/Chart.yaml"), "apiVersion: v2\nname: widgets\nversion: 1.0.0\n")?;

    let crds = generate(context, "original")?;
    helm(&["lint", "chart"])?;
    let rendered = Definition::parse(&helm(&["template", "chart"])?)?;
    let mut kept = crds.clone();
    for crd in &mut kept {
        crd["metadata"]["annotations"] = json!({"helm.sh/resource-policy": "keep"});
    }
    expect_equal(&mut tally, "the rendered chart", &rendered.iter().map(Definition::to_json).collect(), &kept.into());

    helm(&["install", "widgets", "chart"])?;
    expect_installed(&mut tally, context, &crds, "installing")?;
    let crds = generate(context, "added")?;
    helm(&["upgrade", "widgets", "chart"])?;
    expect_installed(&mut tally, context, &crds, "upgrading")?;
    helm(&["uninstall", "widgets", "--wait"])?;
    expect_installed(&mut tally, context, &crds, "uninstalling")?;
    tally.finish("checks hold as Helm renders, installs, upgrades and uninstalls a generated chart")
}

/// Writes the chart's templates, and returns the same CRDs from their plain files.
fn generate(context: &Context, types: &str) -> Result<Vec<Value>> {
    let mut xtask = context.binary("widget-xtask")?;
    xtask.arg("gen-crds").env("WIDGET_ROOT", context.scratch());
    stdout(xtask.env("WIDGET_TYPES", types).env("WIDGET_EXTRAS", "gadget chart"))?;
    read_crds(&context.scratch().join("crds/widgets/current"))
}

fn expect_installed(tally: &mut Tally, context: &Context, crds: &[Value], step: &str) -> Result<()> {
    for crd in crds {
        let stored = context.api.get(&format!("{CRDS}/{}", name(crd)))?.body;
        let what = format!("after {step}, {}", name(crd));
        expect_equal(tally, &what, &stored["spec"]["versions"], &crd["spec"]["versions"]);
    }
    Ok(())
}
