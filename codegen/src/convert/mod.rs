//! CRDs in other forms.
