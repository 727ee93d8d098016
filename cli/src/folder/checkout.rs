//! A project's folder as the coordinator inside this process reads and edits it.

use super::{Folder, read_recording, write_atomically};
use reprise_coordinator::{Checkout, Error};
use reprise_domain::recording;
use reprise_domain::submission::Submission;
use reprise_domain::workspace::Edit;
use reprise_language::files::project::{FileKind, Sources, kind_of};
use reprise_language::ids::TestId;
use reprise_language::suite::SuiteOptions;
use std::{fs, io};

const MARK: &str = "\u{feff}";

impl Checkout for Folder {
    fn config(&self) -> Option<String> {
        Self::config(self)
    }

    fn texts(&self) -> Result<Sources, Error> {
        let (mut files, problems) = self.sources();
        problems.iter().try_for_each(|problem| Err(Error::Invalid(problem.to_string())))?;
        let tests = files
            .keys()
            .filter_map(|path| if let FileKind::Test(id) = kind_of(path)? { Some(TestId::from(id)) } else { None });
        for test in tests.collect::<Vec<_>>() {
            files.extend(
                read_recording(&self.root, &test)
                    .map_err(|error| Error::Invalid(error.message()))?
                    .map(|text| (recording::path(&test), text)),
            );
        }
        Ok(files)
    }

    /// Writes the edits to disk. A file keeps its byte order mark, and a symbolic link to a file stays a link.
    fn apply(&self, edits: &[Edit]) -> Result<(), Error> {
        let mut writes = Vec::new();
        for Edit { path, before, after } in edits {
            let own = self.root.join(path);
            let (real, now) = match fs::read_to_string(&own) {
                Ok(text) => (own.canonicalize().unwrap_or(own), Some(text)),
                Err(error) if error.kind() == io::ErrorKind::NotFound => (own, None),
                Err(error) => {
                    return Err(Error::File(format!(
                        "{path} could not be edited, and must be UTF-8 for that: {error}"
                    )));
                }
            };
            if now.as_deref().map(|text| text.trim_start_matches(MARK)) != before.as_deref() {
                return Err(Error::changed(path));
            }
            let mark = if now.is_some_and(|text| text.starts_with(MARK)) { MARK } else { "" };
            writes.push((path, real, after.as_ref().map(|text| format!("{mark}{text}"))));
        }
        writes.into_iter().try_for_each(|(path, real, text)| {
            let written = text
                .map_or_else(|| fs::remove_file(self.root.join(path)), |text| write_atomically(&real, text.as_bytes()));
            written.map_err(|error| Error::File(format!("{path} could not be written: {error}")))
        })
    }

    fn record(&self, test: &TestId, content: &str) {
        let path = recording::path(test);
        if let Err(error) = write_atomically(&self.root.join(&path), content.as_bytes()) {
            tracing::warn!("{path} could not be written: {error}");
        }
    }

    fn submission(&self, sources: Sources, mut options: SuiteOptions) -> Result<Submission, Error> {
        let checked_out = || self.git(&["rev-parse", "--verify", "HEAD"]).map(|commit| commit.trim().to_owned());
        options.context.commit = options.context.commit.or_else(checked_out);
        self.gather_from((sources, Vec::new()), options, &[])
            .map(|(_, submission)| submission)
            .map_err(|error| Error::Invalid(error.message()))
    }
}
