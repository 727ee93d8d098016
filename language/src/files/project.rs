//! A whole project: its files read together, their references resolved and shared steps expanded.

use super::config::{self, Config};
use super::fields::Named;
use super::test_file::{self, Line, LineKind, TestFile};
use crate::ids::TestId;
use crate::lessons::{self, Lesson};
use crate::problem::{Place, Problem, suggest};
use crate::test::{Step, Test};
use crate::{limits, placeholder};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;
use unicode_normalization::UnicodeNormalization;

/// File contents by path from the project root, with `/` between folders.
pub type Sources = BTreeMap<String, String>;

#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The contents of `reprise.yaml`, or `None` if the file is too broken to tell what it declares.
    pub config: Option<Config>,
    /// The project's tests, with their lessons applied.
    pub tests: BTreeMap<TestId, Test>,
    pub lessons: BTreeMap<TestId, Vec<Lesson>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FileKind {
    Config,
    Test(String),
    Shared(String),
    /// A lessons file, with the id of the test that it belongs to.
    Lessons(String),
}

/// Classifies a project file by its name. Returns `None` unless it is `reprise.yaml`, a test, shared steps or lessons.
pub fn kind_of(path: &str) -> Option<FileKind> {
    let stem = strip_ending(path, ".yaml").or_else(|| strip_ending(path, ".yml"))?;
    let id = |ending| strip_ending(stem, ending).map(|id| id.nfc().collect());
    let config = (stem == "reprise").then_some(FileKind::Config);
    config.or_else(|| id(".test").map(FileKind::Test)).or_else(|| id(".steps").map(FileKind::Shared)).or_else(|| {
        let id: String = id(".lessons")?;
        Some(FileKind::Lessons(id.strip_prefix(lessons::file::FOLDER)?.to_owned()))
    })
}

fn strip_ending<'a>(path: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, end) = path.split_at_checked(path.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(stem)
}

/// Returns the project name declared in the text of a `reprise.yaml`.
pub fn name(config: &str) -> Option<String> {
    config::read("reprise.yaml", config, &mut Vec::new())?.project
}

/// Returns the `keep_evidence` in the text of a `reprise.yaml`.
pub fn keep_evidence(config: &str) -> Option<std::time::Duration> {
    config::read("reprise.yaml", config, &mut Vec::new())?.keep_evidence
}

pub fn read(sources: &Sources, problems: &mut Vec<Problem>) -> Project {
    let mut config = Some(Config::default());
    let mut files = BTreeMap::new();
    let mut shared = BTreeMap::new();
    let mut lessons = BTreeMap::new();
    let mut seen: HashMap<FileKind, &String> = HashMap::new();
    for (path, source) in sources {
        let Some(kind) = kind_of(path) else { continue };
        // Two files have the same id if they differ only in their ending, such as `.yaml` and `.yml`.
        if let Some(twin) = seen.get(&kind) {
            problems.push(Place::start_of(path).problem(format!("`{twin}` has the same name"), "rename or remove one"));
            continue;
        }
        match &kind {
            FileKind::Config => config = config::read(path, source, problems),
            FileKind::Test(id) => drop(files.insert(id.clone(), test_file::read_test(path, source, problems))),
            FileKind::Shared(id) => drop(shared.insert(id.clone(), test_file::read_shared(path, source, problems))),
            FileKind::Lessons(id) => match lessons::file::read(source) {
                Ok(read) => drop(lessons.insert(id.into(), read)),
                Err(why) => problems.push(Place::start_of(path).problem("these lessons cannot be read", why)),
            },
        }
        seen.insert(kind, path);
    }
    let mut linker = Linker { config: config.as_ref(), files: &files, shared: &shared, problems };
    linker.check_config();
    linker.check_shared();
    let mut tests = files.iter().map(|(id, file)| (TestId::from(id), linker.link(id, file))).collect();
    linker.check_cycles(&tests);
    super::teaching::apply(&mut tests, &lessons);
    Project { config, tests, lessons }
}

struct Linker<'a> {
    config: Option<&'a Config>,
    files: &'a BTreeMap<String, TestFile>,
    shared: &'a BTreeMap<String, Vec<Line>>,
    problems: &'a mut Vec<Problem>,
}

/// What a `use` line passes down to the steps that it brings in.
#[derive(Clone, Default)]
struct CallingFile {
    chain: Vec<String>,
    arguments: BTreeMap<String, String>,
    optional: bool,
    timeout: Option<Duration>,
    allow_errors: Vec<String>,
}

/// The steps of one test that have been expanded so far. Lines are counted too, so that the limit also stops shared
/// steps that expand to nothing.
#[derive(Default)]
struct Expansion {
    steps: Vec<Step>,
    lines: usize,
}

impl Expansion {
    fn is_over_limit(&self) -> bool {
        self.steps.len() > limits::STEPS || self.lines > limits::STEPS * limits::SHARED_DEPTH
    }
}

impl Linker<'_> {
    fn link(&mut self, id: &str, file: &TestFile) -> Test {
        let mut about = file.about.clone();
        if about.name.is_empty() {
            about.name = id.to_owned();
        }
        if about.domain.is_empty() {
            about.domain = folder(id).to_owned();
        }
        let role = file.role.as_ref().and_then(|role| self.login(role)).filter(|(login, _)| login.as_str() != id);
        let own_login =
            role.as_ref().filter(|(_, for_each_test)| *for_each_test).map(|(login, _)| &self.files[login.as_str()]);
        let login = role.filter(|_| own_login.is_none()).map(|(login, _)| login);
        let files = || own_login.into_iter().chain([file]);
        let needs = files()
            .flat_map(|file| &file.needs)
            .filter_map(|need| self.refer(need, "test", self.files))
            .map(TestId::from)
            .collect();
        let mut expansion = Expansion::default();
        if let Some(login) = own_login {
            let caller = CallingFile { allow_errors: login.allow_errors.clone(), ..CallingFile::default() };
            self.expand(&login.steps, &caller, &mut expansion);
            expansion.steps.iter_mut().for_each(|step| step.signs_in = true);
        }
        let caller = CallingFile { allow_errors: file.allow_errors.clone(), ..CallingFile::default() };
        self.expand(&file.steps, &caller, &mut expansion);
        let count = expansion.steps.len();
        self.expand(&file.after, &caller, &mut expansion);
        for (index, step) in expansion.steps.iter().enumerate() {
            if let Some(source) = lacks(&step.sentence, &expansion.steps[..index]) {
                let help = format!("put a step such as `{}` before it", source.example());
                self.problems.push(step.place.problem("no earlier step fetches what this one reads", help));
            }
        }
        if expansion.is_over_limit() {
            let message = format!("the test is over the limit of {} steps", limits::STEPS);
            self.problems
                .push(Place::start_of(&about.file).problem(message, "split it, and join the parts with `needs`"));
        }
        Test {
            id: id.into(),
            about,
            login,
            needs,
            locks: files().flat_map(|file| &file.locks).cloned().collect(),
            certificates: Vec::new(),
            skip: file.skip.clone(),
            never_rerun: file.never_rerun,
            after: expansion.steps.split_off(count),
            steps: expansion.steps,
            baseline: None,
        }
    }

    fn expand(&mut self, lines: &[Line], caller: &CallingFile, into: &mut Expansion) {
        for line in lines {
            into.lines += 1;
            if into.is_over_limit() {
                return;
            }
            let optional = line.optional || caller.optional;
            let timeout = line.timeout.or(caller.timeout);
            let allow_errors = [&caller.allow_errors[..], &line.allow_errors].concat();
            let place = line.place.clone();
            match &line.kind {
                LineKind::Say { text, sentence } => {
                    let for_page =
                        lacks(sentence, &into.steps).and_then(|_| crate::sentence::parse_for_page(text).ok());
                    let sentence = for_page
                        .as_ref()
                        .unwrap_or(sentence)
                        .map_text(|text| placeholder::bind(text, &caller.arguments));
                    let bound = placeholder::bind(text, &caller.arguments);
                    let is_under_then =
                        line.is_under_then.unwrap_or_else(|| into.steps.last().is_some_and(|last| last.is_under_then));
                    into.steps.push(Step {
                        text: text.clone(),
                        is_under_then,
                        bound,
                        arguments: caller.arguments.clone(),
                        sentence,
                        place,
                        optional,
                        timeout,
                        allow_errors,
                        guidance: None,
                        signs_in: false,
                    });
                }
                LineKind::Use { id, with } => {
                    let named = Named { name: id.clone(), place };
                    let Some(id) = self.refer(&named, "shared steps", self.shared) else { continue };
                    let mut inner = CallingFile { optional, timeout, allow_errors, ..caller.clone() };
                    inner.chain.push(id.clone());
                    for (name, value) in with {
                        inner.arguments.insert(name.clone(), placeholder::bind(&value.name, &caller.arguments));
                    }
                    match refusal(&inner) {
                        Some((message, help)) => self.problems.push(named.place.problem(message, help)),
                        None => self.expand(&self.shared[&id], &inner, into),
                    }
                    self.check_arguments(&id, with);
                }
            }
        }
    }

    /// Reports each `with` argument that the shared steps never use. Otherwise a misspelt argument would silently leave
    /// a variable of the intended name in force.
    fn check_arguments(&mut self, id: &str, with: &BTreeMap<String, Named>) {
        let mut used = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut queue = vec![id.to_owned()];
        while let Some(id) = queue.pop().filter(|_| !with.is_empty()) {
            for line in self.shared[&id].iter().filter(|_| !seen.contains(&id)) {
                match &line.kind {
                    LineKind::Say { text, sentence } => {
                        used.extend(sentence.strings().iter().chain([text]).flat_map(|text| placeholder::names(text)));
                    }
                    LineKind::Use { id, with } => {
                        used.extend(with.values().flat_map(|value| placeholder::names(&value.name)));
                        queue.extend(find(id, &line.place.file, self.shared));
                    }
                }
            }
            seen.insert(id);
        }
        let whole = !self.problems.iter().any(|problem| seen.iter().any(|id| is_shared_file(&problem.place.file, id)));
        for (name, value) in with.iter().filter(|(name, _)| whole && !used.contains(name.as_str())) {
            self.problems.push(value.place.problem(format!("`{id}` never uses `{name}`"), suggest(name, &used)));
        }
    }

    fn refer<T>(&mut self, named: &Named, what: &str, known: &BTreeMap<String, T>) -> Option<String> {
        let found = find(&named.name, &named.place.file, known);
        if found.is_none() {
            let message = format!("unknown {what} `{}`", named.name);
            self.problems.push(named.place.problem(message, suggest(&named.name, known.keys())));
        }
        found
    }

    /// Returns a role's login test, and whether each test is to run its steps.
    fn login(&mut self, role: &Named) -> Option<(TestId, bool)> {
        let roles = &self.config?.roles;
        let Some(known) = roles.get(&role.name) else {
            let help = format!("{} (see `roles` in reprise.yaml)", suggest(&role.name, roles.keys()));
            self.problems.push(role.place.problem(format!("unknown role `{}`", role.name), help));
            return None;
        };
        Some((find(&known.login.name, "", self.files)?.into(), known.signs_in_for_each_test))
    }

    fn check_config(&mut self) {
        let Some(config) = self.config else { return };
        for role in config.roles.values() {
            self.refer(&role.login, "test", self.files);
        }
        for test in config.plans.values().flat_map(|plan| &plan.tests) {
            if !self.files.iter().any(|(id, file)| crate::test::is_under(id, &file.about.file, &test.name)) {
                self.refer(test, "test", self.files);
            }
        }
    }

    /// Expands every file of shared steps, so that mistakes are reported even in those that no test uses yet.
    fn check_shared(&mut self) {
        for (id, lines) in self.shared {
            self.expand(
                lines,
                &CallingFile { chain: vec![id.clone()], ..CallingFile::default() },
                &mut Expansion::default(),
            );
        }
    }

    fn check_cycles(&mut self, tests: &BTreeMap<TestId, Test>) {
        let mut finished = BTreeSet::new();
        for start in tests.keys() {
            let mut path = vec![start];
            let mut depths = HashMap::from([(start, 0)]);
            while let Some(&id) = path.last() {
                let Some(next) = tests[id].upstream().find(|next| !finished.contains(next)) else {
                    finished.extend(path.pop());
                    continue;
                };
                let Some(&first) = depths.get(next) else {
                    depths.insert(next, path.len());
                    path.push(next);
                    continue;
                };
                let file = &self.files[id.as_str()];
                let closes =
                    |need: &&Named| find(&need.name, &need.place.file, self.files).as_deref() == Some(next.as_str());
                let cycle: Vec<&str> = path[first..].iter().chain([&next]).map(|id| id.as_str()).collect();
                let message = format!("`needs` forms a cycle: {}", cycle.join(" → "));
                let link = file.needs.iter().find(closes).or(file.role.as_ref());
                self.problems.extend(link.map(|link| link.place.problem(message, "remove one of these links")));
                finished.extend(path.pop());
            }
        }
    }
}

/// Returns the source (a reply, rows or an email) that the sentence reads, if none of the earlier steps fetches it.
fn lacks(sentence: &crate::sentence::Sentence, earlier: &[Step]) -> Option<crate::sentence::FetchSource> {
    let gives = |step: &Step| step.sentence.direct().and_then(|direct| direct.gives());
    sentence.reads().filter(|source| !earlier.iter().any(|step| gives(step) == Some(*source)))
}

fn is_shared_file(path: &str, id: &str) -> bool {
    matches!(kind_of(path), Some(FileKind::Shared(other)) if other == id)
}

fn refusal(caller: &CallingFile) -> Option<(String, &'static str)> {
    let (last, earlier) = caller.chain.split_last()?;
    if let Some(first) = earlier.iter().position(|id| id == last) {
        return Some((
            format!("`use` forms a cycle: {}", caller.chain[first..].join(" → ")),
            "remove one of these links",
        ));
    }
    if caller.chain.len() > limits::SHARED_DEPTH {
        return Some((format!("shared steps nest over the limit of {} levels", limits::SHARED_DEPTH), "flatten them"));
    }
    let too_long = caller.arguments.values().any(|value| value.len() > limits::SENTENCE_CHARS);
    too_long
        .then(|| (format!("a `with` value is over the limit of {} characters", limits::SENTENCE_CHARS), "shorten it"))
}

/// Resolves an id written in `from_file`. It is tried from the project root first, and then from that file's folder.
fn find<T>(name: &str, from_file: &str, known: &BTreeMap<String, T>) -> Option<String> {
    let name = name.replace('\\', "/");
    let name = match kind_of(&name) {
        Some(FileKind::Test(id) | FileKind::Shared(id)) => id,
        _ => name.nfc().collect(),
    };
    let beside = join(&folder(from_file).nfc().collect::<String>(), &name);
    [Some(name), beside].into_iter().flatten().find(|id| known.contains_key(id))
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Resolves `path` against `folder` to a path from the project root. Returns `None` if it leaves the project.
pub fn join(folder: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Returns whether a path stays inside the project and out of hidden files and folders such as `.git`.
pub fn is_plain_path(path: &str) -> bool {
    path.split('/')
        .all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(|c: char| c.is_control() || c == '\\'))
}
