//! The steps that take a cluster past a change, as data and as sentences.

use crdsmith_model::prose::code;

/// One step. It leaves out the name of its CRD, so that CRDs which need the same steps share one change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    CheckStoredVersions { removed: String },
    InstallBridge { removed: String, stored: String },
    MoveClients { to: String },
    StoreAgain,
    SetStoredVersions { stored: String },
    Apply,
}

impl Action {
    /// Readers paste commands into a shell, so a placeholder stands for a name that is not plain, or for none.
    pub fn sentence(&self, crd: Option<&str>) -> String {
        let is_plain = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || ".-".contains(c));
        let crd = crd.filter(is_plain).unwrap_or("CRD_NAME");
        match self {
            Self::CheckStoredVersions { removed } => format!(
                "Run `kubectl get crd {crd} -o jsonpath='{{.status.storedVersions}}'`. If it lacks {}, only manifests \
                 and clients have to move.",
                code(removed)
            ),
            Self::InstallBridge { removed, stored } => {
                format!("Install a release that has both {} and {1}, and stores {1}.", code(removed), code(stored))
            }
            Self::MoveClients { to } => format!("Move manifests and clients to {}.", code(to)),
            Self::StoreAgain => {
                format!("Store every object again: `kubectl get {crd} -A -o json | kubectl replace -f -`.")
            }
            Self::SetStoredVersions { stored } => {
                let patch = serde_json::json!({"status": {"storedVersions": [stored]}}).to_string().replace('\'', "");
                format!(
                    "Run {}.",
                    code(&format!("kubectl patch crd {crd} --subresource=status --type=merge -p '{patch}'"))
                )
            }
            Self::Apply => "Apply the new CRD.".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_a_shell_would_act_on_stays_out_of_commands() {
        assert!(Action::StoreAgain.sentence(Some("a;reboot")).contains("kubectl get CRD_NAME -A"));
    }
}
