use crdsmith::{Crd, Schema};

#[derive(Crd)]
#[crd(group = "example.com", version = "v1", older_version("v1beta1", max_length = 3))]
#[crd(converts_to("v2", up = up))]
struct Root {
    #[crd(was("v1beta1"))]
    silent: i32,
    #[crd(was("v1beta1", at = ".spec.size"))]
    dotted: i32,
    #[crd(added_in("v1", keep = "annotations"))]
    misspelt: i32,
    #[crd(added_in("v1", keep = "drop", despite = ["status"]))]
    needless: i32,
    #[crd(when(until_version = "v1beta1", name = "old"))]
    renamed: i32,
    #[crd(until_version = "v1beta1")]
    bare: i32,
    #[crd(items(was("v1beta1", name = "old")))]
    inside: Vec<i32>,
}

#[derive(Schema)]
#[crd(had("v1beta1", name = "a", with = String), had("v1beta1", name = "b", keep = "drop"))]
struct Former {
    size: i32,
}

#[derive(Schema)]
enum Mode {
    #[crd(added_in("v1"))]
    Fast,
    Slow(#[crd(was("v1beta1", name = "old"))] i32),
}

#[derive(Schema)]
struct Retyped {
    #[crd(was("v1beta1", with = String))]
    size: i32,
}

fn main() {}
