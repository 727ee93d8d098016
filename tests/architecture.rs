//! Holds the source to the layout that `docs/architecture.md` describes.
//!
//! A *part* of a crate is a folder or a file directly under its `src/`, such as `domain/src/review/`.

use regex::Regex;
use reprise_tests::files_under;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const CRATES: &[&str] = &["language", "domain", "proto", "model", "driver", "engine", "runner", "coordinator", "cli"];

/// One source file, without its comments and its tests.
struct SourceFile {
    /// Its module's path in the crate, such as `["review", "cause"]`.
    module: Vec<String>,
    code: String,
}

impl SourceFile {
    fn new(path: &str, text: &str) -> Self {
        let module = path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').map(str::to_owned).collect();
        let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
        let lines: Vec<&str> = before_tests.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        Self { module, code: lines.join("\n") }
    }

    fn part(&self) -> &str {
        &self.module[0]
    }

    /// The names that it reaches through the crate's root, by `crate::` or by enough of `super::`.
    fn names_from_root(&self) -> Vec<&str> {
        let ups = "super::".repeat(self.module.len());
        let path = Regex::new(&format!(r"(?:^|[^:\w])(?:crate::|{ups})(\w+|\{{[^;]*)")).expect("a valid pattern");
        let paths = path.captures_iter(&self.code).filter_map(|found| found.get(1));
        paths.flat_map(|path| path.as_str().split(|c: char| !c.is_alphanumeric() && c != '_')).collect()
    }
}

fn source_of(name: &str) -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src");
    let is_source = |path: &PathBuf| {
        path.extension().is_some_and(|extension| extension == "rs")
            && !path.ends_with("tests.rs")
            && !path.ends_with("lib.rs")
            && !path.ends_with("main.rs")
    };
    let read = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).expect("a source file");
        SourceFile::new(&path.strip_prefix(&root).expect("a path under the root").to_string_lossy(), &text)
    };
    let files: Vec<SourceFile> = files_under(&root).into_iter().filter(is_source).map(read).collect();
    assert!(!files.is_empty(), "{name}/src has no source");
    files
}

/// The parts that are in a circle of imports, each with those of them that it imports.
fn import_circles(files: &[SourceFile]) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut imports = BTreeMap::<&str, BTreeSet<&str>>::new();
    for file in files {
        let others = file.names_from_root().into_iter().filter(|name| *name != file.part());
        imports.entry(file.part()).or_default().extend(others);
    }
    // A part that imports none of the rest, or that none of the rest imports, is in no circle.
    loop {
        let parts: BTreeSet<&str> = imports.keys().copied().collect();
        imports.values_mut().for_each(|imported| imported.retain(|name| parts.contains(name)));
        let imported: BTreeSet<&str> = imports.values().flatten().copied().collect();
        imports.retain(|part, others| !others.is_empty() && imported.contains(part));
        if imports.len() == parts.len() {
            return imports;
        }
    }
}

/// The types that have methods outside the part that declares them, each with the part that adds them.
fn scattered_types(files: &[SourceFile]) -> Vec<(&str, &str)> {
    let methods = Regex::new(r"(?m)^impl(?:<[^>]*>)? (\w+)(?:<[^>]*>)? \{").expect("a valid pattern");
    let mut scattered = Vec::new();
    for file in files {
        for (_, [name]) in methods.captures_iter(&file.code).map(|found| found.extract()) {
            // The second form is how macros such as `worded!` and `commands!` declare a type.
            let declaration =
                Regex::new(&format!(r"(?m)(?:struct|enum) {name}\b|^    {name}(?: [={{]|$)")).expect("a name");
            if !files.iter().any(|other| other.part() == file.part() && declaration.is_match(&other.code)) {
                scattered.push((name, file.part()));
            }
        }
    }
    scattered
}

#[test]
fn no_two_parts_of_a_crate_import_each_other() {
    for name in CRATES {
        assert_eq!(import_circles(&source_of(name)), BTreeMap::new(), "an import circle in {name}/");
    }
}

#[test]
fn a_type_has_its_methods_in_one_part() {
    for name in CRATES {
        assert_eq!(scattered_types(&source_of(name)), [], "in {name}/");
    }
}

#[test]
fn a_circle_and_a_scattered_type_are_found() {
    let files = [
        SourceFile::new("a/mod.rs", "use super::b::B;\npub struct A;\nimpl A {\n}"),
        SourceFile::new("b/inner.rs", "use crate::{c, d};\nimpl A {\n}"),
        SourceFile::new("c/inner.rs", "fn f(_: super::super::a::A) {}"),
        SourceFile::new("d/inner.rs", "// See crate::a.\nuse super::b;"),
    ];
    assert_eq!(import_circles(&files).into_keys().collect::<Vec<_>>(), ["a", "b", "c"]);
    assert_eq!(scattered_types(&files), [("A", "b")]);
}
