//! A project on disk: finding its root, reading its files and writing its recordings.

mod checkout;

use crate::arguments::SelectionArguments;
use crate::exit::CommandError;
use reprise_domain::recording;
use reprise_domain::submission::Submission;
use reprise_language::files::project::{self, Sources, kind_of};
use reprise_language::ids::TestId;
use reprise_language::limits;
use reprise_language::problem::{Mistake, Place, Problem};
use reprise_language::secret::Secret;
use reprise_language::suite::{self, RecordedPlan, Refusal, Selection, Suite, SuiteOptions, Surroundings};
use reprise_language::test::Test;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

const CONFIGS: [&str; 2] = ["reprise.yaml", "reprise.yml"];

#[derive(Clone)]
pub struct Folder {
    pub root: PathBuf,
}

impl Folder {
    /// Finds the project's root: the nearest folder with a `reprise.yaml` at or above the first path, or else at or
    /// above the current folder. If there is none, the root is the current folder.
    pub fn find(paths: &[PathBuf]) -> Result<Self, CommandError> {
        let current = env::current_dir().and_then(fs::canonicalize).map_err(CommandError::unable)?;
        let first = paths.first().and_then(|path| path.canonicalize().ok());
        let root = first.iter().chain([&current]).flat_map(|start| start.ancestors()).find(|folder| is_root(folder));
        Ok(Self { root: root.unwrap_or(&current).to_owned() })
    }

    /// Runs git in the folder, and returns its output if it succeeds.
    pub fn git(&self, args: &[&str]) -> Option<String> {
        let output = std::process::Command::new("git").args(args).current_dir(&self.root).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn data(&self) -> PathBuf {
        self.root.join(".reprise")
    }

    /// Returns the engine's settings for running the project's tests on this machine.
    pub fn launch(&self) -> reprise_engine::Launch {
        reprise_engine::Launch { files: reprise_engine::Files::Own(self.root.clone()), ..Default::default() }
    }

    pub fn options(&self, choice: &SelectionArguments) -> SuiteOptions {
        // A path that is not a file or a folder in the project is passed on unchanged, since it may be a test's id.
        let from_root = |path: &PathBuf| {
            let found = [std::path::absolute(path).ok(), path.canonicalize().ok()].into_iter().flatten();
            let inside = found
                .filter(|found| found.exists())
                .filter_map(|found| Some(found.strip_prefix(&self.root).ok()?.to_owned()));
            let plain = inside
                .into_iter()
                .find(|inside| !inside.components().any(|part| part == std::path::Component::ParentDir));
            plain.as_ref().unwrap_or(path).to_string_lossy().into_owned()
        };
        let tags = choice.filter.tag.clone();
        let exclude_tags = choice.filter.exclude_tag.clone();
        let paths = choice.filter.paths.iter().map(from_root).collect();
        SuiteOptions {
            selection: Selection { paths, plan: choice.filter.plan.clone(), tags, exclude_tags, shard: choice.shard },
            environment: choice.env.clone(),
            base_url: choice.base_url.clone(),
            ..SuiteOptions::default()
        }
    }

    /// Whether the folder has a `reprise.yaml` or any other source file of a project.
    pub fn is_project(&self) -> bool {
        is_root(&self.root) || !self.sources().0.is_empty()
    }

    pub fn name(&self) -> String {
        self.root.file_name().map_or_else(|| "default".to_owned(), |name| name.to_string_lossy().into_owned())
    }

    /// Returns the name that a server knows the project by, or `None` if there is no `reprise.yaml`.
    pub fn project_name(&self) -> Option<String> {
        Some(project::name(&self.config()?).unwrap_or_else(|| self.name()))
    }

    /// Returns how long `reprise.yaml` says that evidence is kept.
    pub fn keep_evidence(&self) -> Option<std::time::Duration> {
        project::keep_evidence(&self.config()?)
    }

    /// Returns the text of the project's `reprise.yaml`.
    pub fn config(&self) -> Option<String> {
        CONFIGS.iter().find_map(|name| read_text(&self.root.join(name)).ok())
    }

    /// Returns the number of the project's tests and all of its files, whatever the environment.
    pub fn everything(&self) -> Result<(usize, Submission), CommandError> {
        let (sources, mut problems) = self.sources();
        let project = project::read(&sources, &mut problems);
        let outside = Machine { root: &self.root, variables: RefCell::default(), elsewhere: &[] };
        let assets = suite::all_assets(&project, &outside, &mut problems);
        if !problems.is_empty() {
            return Err(CommandError::refused(&Refusal { problems, usage: Vec::new() }, &sources));
        }
        let submission = Submission { sources, ..Submission::default() };
        Ok((project.tests.len(), self.add_files(submission, project.tests.keys(), assets.iter().map(String::as_str))?))
    }

    /// Reads and checks all that a run with these options needs. The variables in `elsewhere` need not be set here.
    pub fn gather(&self, options: SuiteOptions, elsewhere: &[String]) -> Result<(Suite, Submission), CommandError> {
        self.gather_from(self.sources(), options, elsewhere)
    }

    /// Does the same as `gather`, but with the given sources, which need not be those on the disk.
    pub fn gather_from(
        &self,
        (sources, unreadable): (Sources, Vec<Problem>),
        options: SuiteOptions,
        elsewhere: &[String],
    ) -> Result<(Suite, Submission), CommandError> {
        let outside = Machine { root: &self.root, variables: RefCell::default(), elsewhere };
        let suite = match suite::prepare(&sources, &options, &outside) {
            Ok(suite) if unreadable.is_empty() => suite,
            prepared => {
                let mut refusal = prepared.err().unwrap_or_default();
                refusal
                    .problems
                    .retain(|problem| !unreadable.iter().any(|other| other.place.file == problem.place.file));
                refusal.problems.splice(..0, unreadable);
                return Err(CommandError::refused(&refusal, &sources));
            }
        };
        let submission =
            Submission { sources, variables: outside.variables.into_inner(), options, ..Submission::default() };
        let ids = suite.tests.iter().map(|test| &test.id);
        let assets = suite.tests.iter().flat_map(Test::assets);
        self.add_files(submission, ids, assets).map(|submission| (suite, submission))
    }

    /// Reads the tests' recordings and the assets, and adds them to the submission.
    fn add_files<'a>(
        &self,
        mut submission: Submission,
        tests: impl Iterator<Item = &'a TestId>,
        assets: impl Iterator<Item = &'a str>,
    ) -> Result<Submission, CommandError> {
        for path in assets {
            let bytes =
                fs::read(self.root.join(path)).map_err(|error| CommandError::Usage(format!("{path}: {error}")))?;
            submission.assets.insert(path.to_owned(), bytes);
        }
        for test in tests {
            submission.recordings.extend(read_recording(&self.root, test)?.map(|text| (test.clone(), text)));
        }
        submission.read_recordings().map_err(|refusal: Refusal| CommandError::refused(&refusal, &Sources::new()))?;
        Ok(submission)
    }

    /// Reads the project's source files. One that cannot be read is reported as a problem, and stays among the sources
    /// as an empty file so that its id is still known.
    pub fn sources(&self) -> (Sources, Vec<Problem>) {
        let mut sources = Sources::new();
        let mut problems = Vec::new();
        let is_foreign =
            |folder: &Path| folder.ends_with("node_modules") || folder.join("CACHEDIR.TAG").exists() || is_root(folder);
        let mut walk = ignore::WalkBuilder::new(&self.root);
        // Git's ignore rules are turned off, because a test that git ignores is still a test.
        walk.standard_filters(false).hidden(true).follow_links(true);
        walk.filter_entry(move |entry| {
            !(entry.file_type().is_some_and(|kind| kind.is_dir()) && is_foreign(entry.path()))
        });
        for entry in walk.build() {
            let (path, read) = match &entry {
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => (entry.path(), None),
                Err(ignore::Error::WithPath { path, err }) => (path.as_path(), Some(Err(err.to_string().into()))),
                _ => continue,
            };
            let name = path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().into_owned();
            if kind_of(&name).is_some() {
                let text = read.unwrap_or_else(|| read_text(path));
                problems.extend(
                    text.as_ref()
                        .err()
                        .map(|help| Place::start_of(&name).problem("the file cannot be read", help.clone())),
                );
                sources.insert(name, text.unwrap_or_default());
            }
        }
        (sources, problems)
    }
}

fn is_root(folder: &Path) -> bool {
    CONFIGS.iter().any(|name| folder.join(name).is_file())
}

/// Reads a test's recording, if it has one. Invalid UTF-8 is not an error here, but is left for the recording's parser
/// to report as damage.
pub fn read_recording(root: &Path, test: &TestId) -> Result<Option<String>, CommandError> {
    let path = recording::path(test);
    match fs::read(root.join(&path)) {
        Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(CommandError::Usage(format!("{path}: {error}"))),
    }
}

fn read_text(path: &Path) -> Result<String, Mistake> {
    let mut bytes = Vec::new();
    let limit = limits::FILE_BYTES as u64 + 1;
    fs::File::open(path)
        .and_then(|file| file.take(limit).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    match encoding_rs::UTF_8.decode(&bytes) {
        _ if bytes.len() > limits::FILE_BYTES => Err("it is larger than 1 MiB; split it".into()),
        (text, _, false) => Ok(text.into_owned()),
        _ => Err("it is not UTF-8; save it with that encoding".into()),
    }
}

/// Makes a folder for data, which git is to ignore.
pub fn make_ignored(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // An existing `.gitignore` is kept, since a server's data folder is the user's choice and may have rules of its
    // own.
    if folder.join(".gitignore").exists() { Ok(()) } else { fs::write(folder.join(".gitignore"), "*\n") }
}

/// Replaces a file whole or not at all, making its folder if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mode =
        fs::metadata(&path).map_or_else(|_| fs::Permissions::from_mode(0o666), |existing| existing.permissions());
    let mut file = tempfile::Builder::new().permissions(mode).tempfile_in(folder)?;
    file.write_all(bytes)?;
    Ok(file.persist(&path).map(drop)?)
}

/// Gives the checks of a suite access to this machine's files and environment variables. It notes which variables are
/// asked for, so that only those are submitted.
struct Machine<'a> {
    root: &'a Path,
    variables: RefCell<BTreeMap<String, Secret>>,
    elsewhere: &'a [String],
}

impl Surroundings for Machine<'_> {
    fn recorded_plans(&self, test: &Test) -> Vec<RecordedPlan> {
        recording::plans(read_recording(self.root, &test.id).ok().flatten().as_deref(), test)
    }

    fn variable(&self, name: &str) -> Option<Secret> {
        let value = env::var(name).ok();
        if value.as_ref().is_none_or(String::is_empty) && self.elsewhere.iter().any(|kept| kept == name) {
            // The server has the real value. This placeholder only gets the suite through its checks, and is valid for
            // any use, even as the key of a one-time code.
            return Some(Secret::new("A".repeat(32)));
        }
        let value = Secret::new(value?);
        self.variables.borrow_mut().insert(name.to_owned(), value.clone());
        Some(value)
    }

    fn asset(&self, path: &str) -> Result<(), Mistake> {
        let real = self.root.join(path).canonicalize().map_err(|_| "there is no such file")?;
        match real.metadata().map_err(|error| error.to_string())? {
            _ if !real.starts_with(self.root) => Err("it links to a file outside the project".into()),
            file if !file.is_file() => Err("it is not a file".into()),
            file if file.len() > limits::ASSET_BYTES as u64 => Err("it is larger than 32 MiB".into()),
            _ => Ok(()),
        }
    }
}
