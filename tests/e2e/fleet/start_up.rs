//! Starting a server: with nothing, with mistakes, and with TLS.

use std::process::Command;

use reprise_tests::team::{Team, get, output, services};
use reprise_tests::{Features, Project};

#[test]
fn a_server_with_no_options_prints_a_token_once_and_runs_tests() {
    let folder = Project::empty();
    let features = Features::start(&["save"]);
    let serve = || folder.reprise(&["serve", "--listen", "127.0.0.1:0"]).listening();
    let mut server = serve();
    let said = server.so_far().stdout;
    let [token, url] = [0, 1].map(|line| said.lines().nth(line).unwrap().rsplit(' ').next().unwrap());

    let run = features.project.reprise(&["run", "--json", "--server", url]).env("REPRISE_TOKEN", token);
    run.output().assert_exit(0).report().assert_all_passed(1);

    assert!(features.project.recording("save").contains("Save"));
    drop(server);
    assert!(!serve().so_far().stdout.contains("token"));
    features
        .project
        .reprise(&["run", "--server", url])
        .output()
        .assert_exit(3)
        .assert_mentions("the server does not answer");
}

#[test]
fn every_bad_setting_is_reported_at_once_with_no_password() {
    let folder = Project::empty();
    let real = services();
    let settings = [
        ("REPRISE_LISTEN", "nonsense"),
        ("REPRISE_SLOTS", "many"),
        ("REPRISE_LEASE", "1ms"),
        ("REPRISE_KEEP_EVIDENCE", "30"),
        ("REPRISE_TLS_CERT", "missing.pem"),
        ("REPRISE_SECRET_KEY", "Tern33"),
        ("REPRISE_BLOCK", "everything"),
        ("REPRISE_DATABASE_URL", "postgres://me:Tern33@127.0.0.1:9/db"),
        ("REPRISE_REDIS_URL", "http://me:Tern33@127.0.0.1:9"),
        ("REPRISE_KAFKA_BROKERS", "127.0.0.1:9"),
        ("REPRISE_EVIDENCE_URL", "s3://reprise"),
    ];
    let serve = real
        .iter()
        .filter(|(name, _)| name.starts_with("AWS_"))
        .fold(folder.reprise(&["serve"]), |serve, (name, value)| serve.env(name, value));

    let output = settings
        .iter()
        .fold(serve.env("AWS_SECRET_ACCESS_KEY", "Tern33"), |serve, (name, value)| serve.env(name, value))
        .output();

    for (name, _) in settings {
        output.assert_exit(2).assert_mentions(&format!("{name}: "));
    }
    assert!(!output.to_string().contains("Tern33"), "{output}");
    let runner = folder.reprise(&["runner", "--slots", "0", "--labels", "a b"]).output();
    for name in ["SERVER", "TOKEN", "SLOTS", "LABELS"] {
        runner.assert_exit(2).assert_mentions(&format!("REPRISE_{name}: "));
    }
}

#[test]
fn coordinators_share_their_runs_and_must_share_their_key() {
    let team = Team::on_services(&[]);
    let features = Features::start(&["save"]);
    let another = |data: &str| {
        team.serve().env("REPRISE_LISTEN", "127.0.0.1:0").env("REPRISE_DATA", data).env("REPRISE_SLOTS", "1")
    };
    another("stranger")
        .env("REPRISE_SECRET_KEY", "quite-another-secret-key")
        .output()
        .assert_exit(2)
        .assert_mentions("another key");

    let _second = another("second").listening();

    team.run(&features.project, &[]).output().assert_exit(0).report().assert_all_passed(1);
}

#[test]
fn tls_holds_to_the_server_and_with_sasl_to_kafka() {
    let keys = Project::empty();
    let real = services();
    let features = Features::start(&["save"]);
    let openssl = |arguments: &str| output(Command::new("openssl").args(arguments.split(' ')).current_dir(keys.root()));
    let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
    openssl(&format!("{new} -subj /CN=authority -keyout ca.key -out ca.pem"));
    let extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    openssl(&format!("{new} -subj /CN=server -keyout own.key -out own.pem -CA ca.pem -CAkey ca.key {extensions}"));
    let [ca, cert, key] = ["ca.pem", "own.pem", "own.key"].map(|file| keys.path(file).display().to_string());
    let team = Team::on_services(&[
        ("REPRISE_TLS_CERT", &cert),
        ("REPRISE_TLS_KEY", &key),
        ("REPRISE_KAFKA_BROKERS", &real["KAFKA_TLS_BROKERS"]),
        ("REPRISE_KAFKA_CA", &real["KAFKA_TLS_CA"]),
        ("REPRISE_KAFKA_USERNAME", "reprise"),
        ("REPRISE_KAFKA_PASSWORD", &real["KAFKA_TLS_PASSWORD"]),
    ]);
    let _runner = team.reprise(&["runner", "--slots", "1", "--server-ca", &ca]).spawn();

    let way = || {
        team.run(&features.project, &["--server-ca", &ca]).output().assert_exit(0).json()["tests"][0]["attempts"][0]["way"].clone()
    };
    team.until("an attempt came by Kafka", || way() == "kafka");

    assert_eq!(get(&format!("{}/healthz", team.url), &["--cacert", &ca, "--http1.1"]).0, 200);
    team.reprise(&["runs", "list"]).output().assert_exit(3).assert_mentions("certificate");
    let wrong = team.serve().env("REPRISE_LISTEN", "127.0.0.1:0").env("REPRISE_KAFKA_PASSWORD", "Tern33").output();
    assert!(!wrong.assert_exit(3).assert_mentions("uthentication").to_string().contains("Tern33"));
}
