//! A seeded slice of the oracle, which judges from pixels and from what a page does. The benchmark runs all of it.

use std::path::Path;
use std::process::Command;

#[test]
fn reprise_agrees_with_the_pixels_and_waits_for_late_answers() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../loadtest/playwright");
    let output = Command::new("npm")
        .args(["run", "--silent", "oracle", "--", "--pages", "60", "--late", "24", "--seed", "1", "--reprise"])
        .arg(reprise_tests::binary())
        .current_dir(folder)
        .output()
        .expect("npm is installed");

    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
}
