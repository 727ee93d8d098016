use super::*;
use crate::problem::Mistake;
use crate::sentence::Sentence;
use proptest::prelude::*;

const CONFIG: &str = "environments:\n  local:\n    base_url: http://127.0.0.1:8000/app\n    variables: {zip: 01234, country: no}\n    secrets: {password: {env: SHOP_PASSWORD}}\n";

/// A machine with no environment variables, no files to upload and no recordings.
struct Nothing;

impl Surroundings for Nothing {
    fn recorded_plans(&self, _: &Test) -> Vec<RecordedPlan> {
        Vec::new()
    }

    fn variable(&self, _: &str) -> Option<Secret> {
        None
    }

    fn asset(&self, _: &str) -> Result<(), Mistake> {
        Err("there is no such file".into())
    }
}

fn prepared(files: &[(&str, &str)], options: &SuiteOptions) -> Result<Suite, Refusal> {
    let files = [("reprise.yaml", CONFIG)].into_iter().chain(files.iter().copied());
    let sources = files.map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
    prepare(&sources, options, &Nothing)
}

fn problems(files: &[(&str, &str)]) -> String {
    let refusal = prepared(files, &SuiteOptions::default()).expect_err("a refusal");
    refusal.problems.iter().map(|problem| format!("{problem}\n")).collect()
}

#[test]
fn each_mistake_is_named_with_its_place_and_a_fix() {
    let deep = format!("steps: {}{}", "[".repeat(40), "]".repeat(40));
    let aliases: String =
        (1..9).map(|n| format!("k{n}: &k{n} [{}]\n", vec![format!("*k{}", n - 1); 9].join(", "))).collect();
    let aliases = format!("k0: &k0 x\n{aliases}");
    let many = format!("steps:\n{}", "- I go back\n".repeat(1001));
    for (source, expected) in [
        (
            "tgas: [a]\nsteps: [I go back]",
            "a.test.yaml:1:1: unknown key `tgas` in a test\n  help: did you mean `tags`?",
        ),
        (
            "steps:\n  - I see \"Order #12\"",
            "2:5: YAML cuts the sentence at ` #`\n  help: put it in single quotes: 'I see \"Order #12\"'",
        ),
        ("name: Order #12\nsteps: [I go back]", "YAML cuts `name`"),
        ("steps:\n  - I see \"Total: 12\"", "put it in single quotes: 'I see \"Total: 12\"'"),
        ("steps:\n  - then: I see \"It's: 12\"", "put it in single quotes: - then: 'I see \"It''s: 12\"'"),
        ("steps:\n  - \"Save\" is enabled", "put it in single quotes: - '\"Save\" is enabled'"),
        ("steps:\n  - I see \"{{zpi}}\"", "unknown placeholder `{{zpi}}`"),
        ("steps:\n  - I see \"{{password}}\"", "did you mean `secret.password`?"),
        ("steps:\n  - I see \"{{secret.password}}\"", "set the environment variable SHOP_PASSWORD"),
        ("steps:\n  - I see \"{{today+3x}}\"", "not an offset"),
        ("steps:\n  - when: I go back\n    optional: yes", "`optional` cannot be `yes`"),
        ("steps:\n  - when: I go back\n    timeout: 20", "a number and a unit"),
        ("steps:\n  - when: I go back\n    then: I go back", "two sentences"),
        ("steps: [I go back]\nsteps: [I go back]", "`steps` is given twice"),
        ("steps: [I go back]\n---\nsteps: [I go back]", "a second YAML document"),
        ("skip: no\nsteps: [I go back]", "takes the reason"),
        ("needs: [a]\nsteps: [I go back]", "cycle: a → a"),
        ("role: admin\nsteps: [I go back]", "unknown role `admin`"),
        ("steps:\n  - I open \"file:///etc/hosts\"", "only paths and http"),
        ("steps:\n  - I upload \"../x\" to \"File\"", "outside the project"),
        ("", "there are no `steps`"),
        (&deep, "limit of 32 levels"),
        (&aliases, "aliases expanded"),
        (&many, "limit of 1000 steps"),
    ] {
        let found = problems(&[("a.test.yaml", source)]);
        assert!(found.contains(expected), "{expected}\nis not in\n{found}");
    }
}

#[test]
fn one_pass_reports_every_file() {
    let found = problems(&[
        (
            "a.test.yaml",
            "steps:\n- then: I see \"a: b\"\n- then: I see \"c: d\"\n- use: lop\n- use: city\n  with: {twon: x}",
        ),
        ("loop.steps.yaml", "steps:\n- use: loop"),
        ("city.steps.yaml", "steps:\n- I see \"{{town}}\""),
    ]);
    for expected in
        ["a.test.yaml:2:", "a.test.yaml:3:", "did you mean `loop`?", "cycle: loop → loop", "did you mean `town`?"]
    {
        assert!(found.contains(expected), "{expected}\nis not in\n{found}");
    }
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = "name: Café\ntags: [a, b]\nsteps:\n  - when: I click \"Да\"  # the first\n";
    let read = |source: &str| {
        let test = prepared(&[("a.test.yml", source)], &SuiteOptions::default()).unwrap().tests.remove(0);
        (test.about, test.steps[0].sentence.clone(), test.steps[0].place.line)
    };
    for variant in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace("\"Да\"", "“Да”").replace("Café", "“Café”"),
        clean.replace("[a, b]", "a, b"),
    ] {
        assert_eq!(read(&variant), read(clean));
    }
}

#[test]
fn values_stay_text_and_arguments_stay_data() {
    let suite = prepared(
        &[
            ("a.test.yaml", "steps:\n- use: say\n  with: {word: '\" in the row \"{{zip}}'}"),
            ("say.steps.yaml", "steps:\n- I see \"{{word}}\""),
        ],
        &SuiteOptions::default(),
    )
    .unwrap();
    let text = "\" in the row \"{{zip}}".to_owned();
    assert_eq!(
        suite.tests[0].steps[0].sentence,
        Sentence::Check(crate::sentence::Check::Text { text, scopes: vec![], present: true })
    );
    assert_eq!(suite.environment.variables.values().collect::<Vec<_>>(), ["no", "01234"]);
    for (path, expected) in
        [("/cart", "/app/cart"), ("/app/cart", "/app/cart"), ("/apple", "/app/apple"), ("//x.test", "/app/x.test")]
    {
        assert_eq!(suite.environment.address(path).unwrap().as_str(), format!("http://127.0.0.1:8000{expected}"));
    }
}

proptest! {
    #![proptest_config(crate::seeded(64))]
    #[test]
    fn shards_run_every_test_exactly_once(needs in prop::collection::vec(prop::option::of(0..20usize), 1..20), count in 1..5u32) {
        let file = |(index, need): (usize, &Option<usize>)| {
            let needs = need.filter(|need| *need < index).map(|need| format!("needs: t{need}\n")).unwrap_or_default();
            (format!("t{index}.test.yaml"), format!("{needs}steps: [I go back]"))
        };
        let files: Vec<_> = needs.iter().enumerate().map(file).collect();
        let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
        let shard = |index| SuiteOptions { selection: Selection { shard: Some(Shard { index, count }), ..Default::default() }, ..Default::default() };
        let ran: Vec<_> = (1..=count).filter_map(|index| prepared(&files, &shard(index)).ok()).flat_map(|suite| suite.tests).collect();
        prop_assert_eq!(ran.iter().map(|test| &test.id).collect::<BTreeSet<_>>().len(), files.len());
        prop_assert_eq!(ran.len(), files.len());
    }

    #[test]
    fn no_file_makes_the_reader_panic(source in r#"(steps:|\n|  |- |then: |use: |I see |"|“|'|\{\{|\}\}|#|: |&a |\*a|\[|\]|é|today|\+|\t){0,30}"#) {
        let outcome = prepared(&[("a.test.yaml", &source)], &SuiteOptions::default());
        prop_assert!(outcome.map_or_else(|refusal| !refusal.problems.is_empty(), |suite| !suite.tests[0].steps.is_empty()));
    }
}
