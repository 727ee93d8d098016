//! `reprise init`: starts a project with one test.

use crate::arguments::Init;
use crate::exit::{CommandError, Exit};
use crate::folder::write_atomically;
use crate::report;

const FIRST_TEST: &str = r#"name: The home page opens
steps:
  - given: I open "/"
  - then: I see a heading
  # Put your application's own words in steps like these:
  # - when: I click the "Sign in" link
  # - and: I type "ada@example.test" into the "Email" field
  # - then: I see "Welcome back"
"#;

pub fn init(Init { folder, base_url }: &Init) -> Result<Exit, CommandError> {
    if let Some(existing) =
        ["reprise.yaml", "reprise.yml"].iter().map(|name| folder.join(name)).find(|path| path.exists())
    {
        return Err(CommandError::Usage(format!("{} exists already, and was left as it is", existing.display())));
    }
    let absolute = std::path::absolute(folder).map_err(CommandError::unable)?;
    let name = absolute.file_name().map_or("app".into(), |name| name.to_string_lossy());
    let config = format!(
        "project: {}\nenvironments:\n  local:\n    base_url: {}\n    # variables: {{user: ada}}\n    # secrets: {{password: {{env: APP_PASSWORD}}}}\n",
        name.replace(|c: char| !c.is_alphanumeric(), "-").trim_start_matches('-'),
        base_url.as_str().trim_end_matches('/'),
    );
    for (name, content) in [("reprise.yaml", config.as_str()), ("home.test.yaml", FIRST_TEST)] {
        let path = folder.join(name);
        if !path.exists() {
            write_atomically(&path, content.as_bytes())
                .map_err(|error| CommandError::Unable(format!("{}: {error}", path.display())))?;
            report::to_stdout(&format!("Wrote {}", path.display()));
        }
    }
    report::to_stdout(&format!("Start your application at {base_url}, and then: reprise run"));
    Ok(Exit::Success)
}
