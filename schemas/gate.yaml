# What `cargo xtask diff`, with no release named, accepts since each project's last frozen release.
waivers:
- rule: field-renamed
  crd: propagationpolicies.propagationstrategy.karmada.io
  path: .spec.placement.spreadConstraints[*].maximumClusters
  reason: Karmada made this break, and these types record its API as it was published.
- rule: field-renamed
  crd: propagationpolicies.propagationstrategy.karmada.io
  path: .spec.placement.spreadConstraints[*].minimumClusters
  reason: Karmada made this break, and these types record its API as it was published.
