//! The names that a resource has unless its markers say otherwise.

/// The lower-case English plural of a kind.
pub fn plural(kind: &str) -> String {
    let word = kind.to_lowercase();
    if let Some(stem) = word.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'i', 'o', 'u'])) {
        format!("{stem}ies")
    } else if ["s", "x", "z", "ch", "sh"].iter().any(|ending| word.ends_with(ending)) {
        format!("{word}es")
    } else {
        format!("{word}s")
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn plurals_follow_the_regular_rules() {
        let plurals = ["Widget", "Policy", "Gateway", "Ingress", "Mesh", "Sandbox"].map(super::plural);
        assert_eq!(plurals, ["widgets", "policies", "gateways", "ingresses", "meshes", "sandboxes"]);
    }
}
