//! The order of releases by their names.

/// Such as `v1.10.2` or `2.0-rc1`. Later is greater.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReleaseNumber {
    parts: Vec<u64>,
    /// Whether it is no pre-release.
    pub is_final: bool,
}

impl ReleaseNumber {
    pub fn parse(name: &str) -> Option<Self> {
        let name = name.strip_prefix('v').unwrap_or(name);
        let (number, rest) = name.split_at(name.find(['-', '+']).unwrap_or(name.len()));
        let mut parts: Vec<u64> = number.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        parts.resize(parts.len().max(3), 0);
        Some(Self { parts, is_final: !rest.starts_with('-') })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_order_releases() {
        let numbers = ["v1.0", "v1.0.1", "v1.2.0-rc.1", "1.2", "v1.10.0+build"].map(ReleaseNumber::parse);
        assert!(numbers[0].is_some() && numbers.is_sorted_by(|earlier, later| earlier < later));
        assert_eq!(ReleaseNumber::parse("vendor"), None);
    }
}
