# Both hooks run the `crdsmith` on PATH. Set `args` where the CRDs are not in config/crd.
- id: crdsmith-diff
  name: crdsmith diff
  description: Refuses a commit that breaks the CRDs of the last one.
  language: system
  entry: crdsmith diff
  args: ["git:HEAD:config/crd", config/crd]
  pass_filenames: false
  # A commit that only deletes a CRD matches no file.
  always_run: true
- id: crdsmith-check
  name: crdsmith check
  description: Refuses CRDs that an API server would refuse.
  language: system
  entry: crdsmith check
  args: [config/crd]
  pass_filenames: false
  files: (?i)\.(ya?ml|json)$
