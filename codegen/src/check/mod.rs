//! What the API server demands of a new CRD.
