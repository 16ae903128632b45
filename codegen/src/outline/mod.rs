//! A CRD in a few lines.
