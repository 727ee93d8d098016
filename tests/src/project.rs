//! A Reprise project in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::{Backend, Invocation, Output, Site};

pub struct Project {
    folder: TempDir,
}

impl Project {
    pub fn empty() -> Self {
        Self { folder: tempfile::Builder::new().prefix("e2e-").tempdir().expect("a temporary folder") }
    }

    pub fn new(site: &Site) -> Self {
        Self::configured(site, &[], "")
    }

    /// `environment` holds more lines for the one environment, and `rest` more of `reprise.yaml`.
    pub fn configured(site: &Site, environment: &[&str], rest: &str) -> Self {
        let mut config = format!("project: fixture\nenvironments:\n  local:\n    base_url: {}\n", site.url());
        for line in environment {
            config.push_str(&format!("    {line}\n"));
        }
        config.push_str(rest);
        let project = Self::empty();
        project.write("reprise.yaml", &config);
        project
    }

    /// Copies a project of this repository, less the history of any run that someone made in place.
    pub fn copy_of(path_in_repository: &str) -> Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path_in_repository);
        assert!(source.is_dir(), "{} is not a folder", source.display());
        let project = Self::empty();
        for file in files_under(&source) {
            let relative = file.strip_prefix(&source).expect("a file lies under its folder");
            if !relative.starts_with(".reprise") {
                write_file(&project.root().join(relative), &fs::read(&file).expect("a project file is readable"));
            }
        }
        project
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) {
        write_file(&self.path(relative), text.as_bytes());
    }

    #[track_caller]
    pub fn read(&self, relative: &str) -> String {
        match fs::read_to_string(self.path(relative)) {
            Ok(text) => text,
            Err(error) => panic!("cannot read {relative}: {error}"),
        }
    }

    #[track_caller]
    pub fn replace(&self, relative: &str, from: &str, to: &str) {
        let text = self.read(relative);
        assert!(text.contains(from), "{relative} does not contain {from:?}:\n{text}");
        self.write(relative, &text.replace(from, to));
    }

    /// Writes `<id>.test.yaml`. `fields` is the YAML around `steps`, and each step is the YAML of one list item.
    pub fn test(&self, id: &str, fields: &str, steps: &[&str]) {
        let mut text = String::from("steps:\n");
        for step in steps {
            text.push_str(&format!("  - {step}\n"));
        }
        self.write(&format!("{id}.test.yaml"), &format!("{text}{fields}\n"));
    }

    pub fn recording(&self, id: &str) -> String {
        self.read(&format!("recordings/{id}.recording.yaml"))
    }

    /// The path and the text of every file, history and evidence included.
    pub fn contents(&self) -> Vec<(String, String)> {
        let read = |file: &PathBuf| {
            let bytes = fs::read(file).expect("the project's files are readable");
            (file.display().to_string(), String::from_utf8_lossy(&bytes).into_owned())
        };
        files_under(self.root()).iter().map(read).collect()
    }

    /// Any command, to be started in the project's root.
    pub fn reprise(&self, args: &[&str]) -> Invocation {
        Invocation::new(self.root(), args)
    }

    /// `reprise run --json`, not yet started.
    pub fn prepare_run(&self, backend: Backend, args: &[&str]) -> Invocation {
        Invocation::run(self.root(), backend, args).args(&["--json"])
    }

    /// `reprise run --json`, to its end.
    pub fn run(&self, backend: Backend, args: &[&str]) -> Output {
        self.prepare_run(backend, args).output()
    }

    /// `reprise run --json` over CDP, to its end, with the review free to rerun tests.
    pub fn run_with_reruns(&self, args: &[&str]) -> Output {
        Invocation::run_with_reruns(self.root(), Backend::Chromium, args).args(&["--json"]).output()
    }
}

/// Every file below a folder, sorted; none if the folder is absent.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

fn write_file(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().expect("a file has a folder")).expect("the folder can be made");
    fs::write(path, bytes).expect("the file can be written");
}
