//! Hides the credentials that URLs carry.

use super::secrets::is_sensitive;

/// `text` without the passwords of its URLs, and without their parameters that are named like credentials.
/// It must come before any shortening, which could cut off the `@` that marks a password.
pub(super) fn masked(text: &str) -> String {
    let mut parts = text.split("://");
    let mut masked = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (url, rest) = part.split_at(part.find(char::is_whitespace).unwrap_or(part.len()));
        masked.push_str("://");
        masked.extend(without_password(url).split_inclusive(['?', '&', ';']).map(parameter));
        masked.push_str(rest);
    }
    masked
}

/// People leave `@` and `/` in a password unescaped, so it reaches to the last `@`.
fn without_password(url: &str) -> String {
    let parts = url.rsplit_once('@').and_then(|(login, host)| Some((login.split_once(':')?, host)));
    let starts_with_port = |text: &str| text.split_once('/').is_some_and(|(port, _)| port.parse::<u16>().is_ok());
    match parts {
        Some(((user, password), host)) if !user.contains('/') && !starts_with_port(password) => {
            format!("{user}:(hidden)@{host}")
        }
        _ => url.to_owned(),
    }
}

/// `text` ends in its separator, unless it is the last.
fn parameter(text: &str) -> String {
    match text.split_once('=') {
        Some((name, value)) if is_sensitive(name) => {
            let separator = value.strip_prefix(value.trim_end_matches(['?', '&', ';'])).unwrap_or_default();
            format!("{name}=(hidden){separator}")
        }
        _ => text.to_owned(),
    }
}
