//! `reprise todos`: lists and closes the things that only a person can fix.

use crate::arguments::{Remote, TodosCommand};
use crate::connection::Client;
use crate::exit::{CommandError, Exit};
use crate::folder::Folder;
use crate::report::{plain, to_stdout};
use reprise_domain::results::Todo;
use reprise_language::text::count;
use reprise_proto::v1;

pub async fn todos(command: TodosCommand, remote: &Remote) -> Result<Exit, CommandError> {
    let folder = Folder::find(&[])?;
    match command {
        TodosCommand::Done { id } => {
            Client::existing(remote, &folder)
                .await?
                .call(async |wire| wire.runs().close_todo(v1::TodoRef { id }).await)
                .await?;
            to_stdout(&format!("Todo {id} is done."));
        }
        TodosCommand::List { json } => {
            let mut todos: Vec<Todo> = Vec::new();
            if let Some(connection) = Client::if_any(remote, &folder).await? {
                let request = v1::ProjectFilter { project: connection.project.clone() };
                todos = connection.read(async |wire| wire.runs().list_todos(request.clone()).await).await?;
            }
            let line = |todo: &Todo| {
                let seen = count(todo.occurrences as usize, "occurrence");
                let project = if remote.is_set() { format!("{} on ", todo.project) } else { String::new() };
                plain(&format!(
                    "{:>3}  {} ({project}{}, {seen}, last in run {})",
                    todo.id, todo.summary, todo.environment, todo.last_run
                ))
            };
            to_stdout(&match json {
                true => serde_json::to_string_pretty(&todos).map_err(CommandError::unable)?,
                false if todos.is_empty() => "There is nothing to do.".to_owned(),
                false => todos.iter().map(line).collect::<Vec<_>>().join("\n"),
            });
        }
    }
    Ok(Exit::Success)
}
