//! The conversion strategy and its webhook.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use crdsmith_model::prose::code;
use crdsmith_model::{ClientConfig, Conversion, Service, Strategy, Webhook};

use super::findings::{Findings, Spot};
use super::{Rule, decoding, names};
use crate::string_format::name::{is_dns_1035_label, is_dns_subdomain};
use crate::string_format::{self};

pub(super) fn check(conversion: &Conversion, spot: &Spot, findings: &mut Findings) {
    let Conversion { origin: _, strategy, webhook, extras } = conversion;
    decoding::extras(extras, spot, findings);
    let absent = Webhook::default();
    let webhook = webhook.as_ref().unwrap_or(&absent);
    let Webhook { origin, client_config, conversion_review_versions, extras: webhook_extras } = webhook;
    let webhook_spot = spot.key("webhook").at(origin);
    decoding::extras(webhook_extras, &webhook_spot, findings);

    match strategy {
        Some(Strategy::Webhook) => {
            review_versions(conversion_review_versions, &webhook_spot.key("conversionReviewVersions"), findings);
            let spot = webhook_spot.key("clientConfig");
            match client_config {
                Some(client) => check_client(client, &spot.at(&client.origin), findings),
                None => _ = findings.report(Rule::Conversion, spot, "the strategy `Webhook` needs a `clientConfig`"),
            }
        }
        Some(Strategy::None) if client_config.is_some() || !conversion_review_versions.is_empty() => findings
            .report(Rule::Conversion, webhook_spot, "a webhook is configured, but the strategy is `None`")
            .help("set `strategy: Webhook`, or remove `webhook`"),
        None if !decoding::is_mistyped(extras, "strategy") => findings
            .report(Rule::Conversion, spot.key("strategy"), "`conversion` has no `strategy`")
            .help("set it to None or Webhook"),
        Some(Strategy::None) | None => {}
    }
}

fn review_versions(versions: &[String], spot: &Spot, findings: &mut Findings) {
    let mut seen = HashSet::new();
    for (index, version) in versions.iter().enumerate() {
        if !seen.insert(version.as_str()) {
            findings.report(Rule::Conversion, spot.entry(index), format!("{} is listed twice", code(version)));
        } else if !is_dns_1035_label(version) {
            let message = format!("the version {} must be {}", code(version), names::LABEL);
            findings.report(Rule::Conversion, spot.entry(index), message);
        }
    }
    if !seen.contains("v1") && !seen.contains("v1beta1") {
        findings.report(Rule::Conversion, spot.clone(), "`conversionReviewVersions` must include `v1` or `v1beta1`");
    }
}

fn check_client(client: &ClientConfig, spot: &Spot, findings: &mut Findings) {
    let ClientConfig { origin: _, url, service, ca_bundle, extras } = client;
    decoding::extras(extras, spot, findings);
    let empty = decoding::is_written_as(extras, "url", "").then_some("");
    match (url.as_deref().or(empty), service) {
        (Some(url), None) => {
            // The URL is not repeated, because it may hold a password.
            if let Some(fault) = url_fault(url) {
                findings
                    .report(Rule::Conversion, spot.key("url"), format!("the webhook's URL {fault}"))
                    .help("its form is `https://HOST[:PORT][/PATH]`");
            }
        }
        (None, Some(service)) => check_service(service, &spot.key("service").at(&service.origin), findings),
        _ => {
            _ = findings.report(
                Rule::Conversion,
                spot.clone(),
                "`clientConfig` needs exactly one of `url` and `service`",
            )
        }
    }
    // A new CRD's certificates are not parsed: an injector usually fills them in later.
    if ca_bundle.as_deref().is_some_and(|bundle| !is_base64(bundle)) {
        findings
            .report(Rule::ValueType, spot.key("caBundle"), "`caBundle` is not base64")
            .help("encode the PEM text, or leave the key out until the certificate is injected");
    }
}

fn is_base64(text: &str) -> bool {
    let config = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(text.replace(['\r', '\n'], "")).is_ok()
}

/// The scheme and the authority of a URL that Go can parse and that has a host.
pub(super) fn scheme_and_authority(url: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = url.split_once(':').filter(|_| !url.starts_with('/') && string_format::accepts("uri", url))?;
    let authority = rest.strip_prefix("//")?.split(['/', '?']).next()?;
    (!authority.is_empty() && !authority.ends_with('@')).then_some((scheme, authority))
}

fn url_fault(url: &str) -> Option<&'static str> {
    let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
    let query = url.split_once('?').map_or("", |(_, query)| query);
    match scheme_and_authority(url) {
        None => Some("is malformed, or has no host"),
        Some((scheme, _)) if !scheme.eq_ignore_ascii_case("https") => Some("does not use https"),
        Some((_, authority)) if authority.contains('@') => Some("has a user name"),
        Some(_) if !query.is_empty() => Some("has a query"),
        Some(_) => (!fragment.is_empty()).then_some("has a fragment"),
    }
}

fn check_service(service: &Service, spot: &Spot, findings: &mut Findings) {
    let Service { origin: _, namespace, name, path, port, extras } = service;
    decoding::extras(extras, spot, findings);
    for (key, text) in [("namespace", namespace), ("name", name)] {
        if text.is_empty() && !decoding::is_mistyped(extras, key) {
            findings.report(Rule::Conversion, spot.key(key), format!("the service has no `{key}`"));
        }
    }
    if let Some(port) = port.filter(|port| !(1..=65535).contains(port)) {
        findings.report(Rule::Conversion, spot.key("port"), format!("the port {port} is not from 1 to 65535"));
    }
    if let Some(path) = path.as_deref().filter(|path| !is_service_path(path)) {
        let form = "segments of lower-case letters, digits and inner `-` and dots, each after a `/`";
        findings.report(Rule::Conversion, spot.key("path"), format!("the path {} must be {form}", code(path)));
    }
}

fn is_service_path(path: &str) -> bool {
    path.strip_prefix('/').is_some_and(|segments| segments.split_terminator('/').all(is_dns_subdomain))
}
