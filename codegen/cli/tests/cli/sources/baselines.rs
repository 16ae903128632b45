//! A baseline is read or refused, and never taken for empty.

use std::fs;

use super::{CLEAN, broken, commit, run_in};
use crate::support::{Run, Sandbox};

fn other() -> String {
    CLEAN.replace("idget", "rench")
}

fn diff(sandbox: &Sandbox, path: &str) -> Run {
    sandbox.run(&["diff", &format!("git:HEAD:{path}"), path])
}

#[test]
fn a_submodule_is_read_at_its_recorded_commit() {
    let (library, sandbox) = (Sandbox::new(), Sandbox::new());
    commit(library.write("crd/a.yaml", CLEAN));
    let url = library.path("").display().to_string();
    sandbox.git(&["init"]).git(&["-c", "protocol.file.allow=always", "submodule", "add", &url, "all/api"]);
    commit(sandbox.write("all/other.yaml", other())).write("all/api/crd/a.yaml", broken());
    for path in ["all/api/crd", "all"] {
        diff(&sandbox, path).exits(1).prints("type-changed");
    }
    fs::remove_file(sandbox.path("all/api/.git")).unwrap();
    for path in ["all/api/crd", "all"] {
        diff(&sandbox, path).exits(2).tells("git submodule update");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_followed_within_the_repository() {
    use std::os::unix::fs::symlink;
    let (outside, sandbox) = (Sandbox::new(), Sandbox::new());
    sandbox.write("real/a.yaml", CLEAN).write("crd/other.yaml", other()).write("far/other.yaml", other());
    symlink("../real", sandbox.path("crd/link")).unwrap();
    symlink(".", sandbox.path("crd/loop")).unwrap();
    symlink(outside.write("a.yaml", broken()).path(""), sandbox.path("far/link")).unwrap();
    commit(&sandbox).write("real/a.yaml", broken());
    for (path, status) in [("crd", 1), ("crd/link", 1), ("crd/link/a.yaml", 1), ("far", 2), ("far/link", 2)] {
        diff(&sandbox, path).exits(status);
    }
}

#[test]
fn an_lfs_pointer_needs_its_content() {
    let (sandbox, id) = (Sandbox::new(), "ab".repeat(32));
    let pointer = format!("version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize 1\n");
    commit(sandbox.write("crd/a.yaml", pointer).write("crd/other.yaml", other())).write("crd/a.yaml", broken());
    diff(&sandbox, "crd").exits(2).tells("git:HEAD:crd/a.yaml").tells("git lfs");
    diff(sandbox.write(&format!(".git/lfs/objects/ab/ab/{id}"), CLEAN), "crd").exits(1);
}

#[test]
fn a_missing_blob_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.git(&["init"]).write("crd/other.yaml", other()).git(&["add", "."]);
    sandbox.git(&["update-index", "--add", "--cacheinfo", &format!("100644,{},crd/a.yaml", "1".repeat(40))]);
    let git = |arguments: &[&str]| {
        let mut git = std::process::Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).current_dir(sandbox.path(""));
        Run::from(git.args(arguments).output().unwrap()).exits(0).stdout.trim().to_owned()
    };
    git(&["update-ref", "HEAD", &git(&["commit-tree", "-m", "Edit", &git(&["write-tree", "--missing-ok"])])]);
    for path in ["crd", "crd/a.yaml"] {
        diff(sandbox.write("crd/a.yaml", broken()), path).exits(2).tells("lacks its content");
    }
}

#[test]
fn crds_are_found_where_they_were() {
    let sandbox = Sandbox::new();
    sandbox.write("old/a.yaml", CLEAN).write("old/b.yaml", other()).write("testdata/a.yaml", broken());
    commit(&sandbox).git(&["mv", "old", "new"]);
    diff(&sandbox, "new").exits(0).tells("took 2 CRDs from `git:HEAD:old`");
    diff(sandbox.git(&["rm", "-f", "new/b.yaml"]), "new").exits(1).prints("crd-removed");
    diff(sandbox.write("new/a.yaml", broken()).write("new/b.yaml", other()), "new").exits(1).prints("type-changed");
}

#[test]
fn a_crd_that_moved_into_the_folder_is_not_new() {
    let sandbox = Sandbox::new();
    commit(sandbox.write("extra/a.yaml", CLEAN).write("crd/b.yaml", other()));
    diff(sandbox.write("crd/a.yaml", broken()), "crd").exits(0).prints("crd-added");
    diff(sandbox.git(&["rm", "extra/a.yaml"]), "crd").exits(1).prints("type-changed");
}

#[test]
fn a_bare_repository_is_read() {
    let sandbox = Sandbox::new();
    commit(commit(sandbox.write("crd/a.yaml", CLEAN)).write("crd/a.yaml", broken()));
    sandbox.git(&["clone", "--bare", ".", "bare"]);
    run_in(&sandbox, "bare", &["diff", "git:HEAD~:crd", "git:HEAD:crd"]).exits(1).prints("type-changed");
}
