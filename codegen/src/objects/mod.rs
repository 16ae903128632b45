//! What changed in the objects beside the CRDs.
