//! Commits as sources.

use super::{CLEAN, against_clean};
use crate::support::{Run, Sandbox};

/// `main` has moved on since `topic`, which is checked out, left it.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.git(&["init"]).write("config/crds/a b.yaml", CLEAN).write("config/crds/notes.txt", "a: [");
    sandbox.git(&["add", "."]).git(&["commit", "-m", "First"]).git(&["branch", "topic"]);
    sandbox.write("config/crds/a b.yaml", CLEAN.replace("integer", "string")).git(&["commit", "-am", "Second"]);
    sandbox.git(&["checkout", "topic"]);
    sandbox
}

#[test]
fn a_ref_or_its_merge_base_is_read() {
    let sandbox = repository();
    against_clean(&sandbox, "git:main:config/crds").exits(1);
    for source in ["git:main...:config/crds/", "git:main~1:config/crds/a b.yaml", "git:HEAD:.", "git:HEAD:"] {
        against_clean(&sandbox, source).exits(0);
    }
}

#[test]
fn paths_count_from_the_current_folder_and_then_from_the_top() {
    let sandbox = repository();
    for source in ["git:main:crds", "git:main:../config/crds", "git:main:config/crds"] {
        let output = sandbox.command(&["diff", source, "crds"]).current_dir(sandbox.path("config")).output();
        Run::from(output.unwrap()).exits(1).prints("type-changed");
    }
}

#[test]
fn what_git_lacks_is_named() {
    let sandbox = repository();
    against_clean(&sandbox, "git:nope:config").exits(2).tells("git knows no commit `nope`");
    against_clean(&sandbox, "git:--all:config").exits(2).tells("git knows no commit `--all`");
    against_clean(&sandbox, "git:main:absent").exits(2).tells("no such file or folder");
    against_clean(&sandbox, "git:main").exits(2).tells("git:REF:PATH");
}
