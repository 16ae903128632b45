//! The kinds of names that Kubernetes has.

/// `my-name`: up to 63 lower-case letters, digits and inner hyphens (RFC 1123).
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_label(text)
}

/// A DNS label that starts with a letter (RFC 1035).
pub fn is_dns_1035_label(text: &str) -> bool {
    is_dns_label(text) && text.starts_with(|first: char| first.is_ascii_lowercase())
}

/// `example.com`: up to 253 characters. Its labels may be of any length.
pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_label)
}

/// `example.com/My_key`, with an optional prefix: the key of a label, or a finalizer.
pub fn is_qualified_name(text: &str) -> bool {
    let (prefix, name) = text.split_once('/').map_or((None, text), |(prefix, name)| (Some(prefix), name));
    prefix.is_none_or(is_dns_subdomain) && !name.is_empty() && is_label_value(name)
}

/// Up to 63 letters and digits with inner `-`, `_` and `.`, or nothing.
pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || text.len() <= 63 && is_joined(text, u8::is_ascii_alphanumeric, b"-_.")
}

fn is_label(text: &str) -> bool {
    is_joined(text, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-")
}

fn is_joined(text: &str, is_plain: fn(&u8) -> bool, joiners: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(is_plain)
        && bytes.last().is_some_and(is_plain)
        && bytes.iter().all(|byte| is_plain(byte) || joiners.contains(byte))
}
