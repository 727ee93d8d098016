//! `reprise todos`.

use crate::arguments::Todos;
use crate::embedded::Embedded;
use crate::exit::{Exit, Failure};
use crate::folder::Folder;
use crate::report::{plain, to_stdout};
use reprise_domain::review::Todo;
use reprise_domain::text::count;
use reprise_proto::v1;

pub async fn todos(command: Todos) -> Result<Exit, Failure> {
    let folder = Folder::find(&[])?;
    match command {
        Todos::Done { id } => {
            Embedded::existing(&folder).await?.runs().close_todo(v1::TodoRef { id }).await?;
            to_stdout(&format!("Todo {id} is done."));
        }
        Todos::List { json } => {
            let todos: Vec<Todo> = match folder.data().is_dir() {
                true => Embedded::start(&folder)
                    .await?
                    .runs()
                    .list_todos(v1::Empty {})
                    .await?
                    .into_inner()
                    .todos
                    .into_iter()
                    .map(Into::into)
                    .collect(),
                false => Vec::new(),
            };
            let line = |todo: &Todo| {
                let seen = count(todo.occurrences as usize, "occurrence");
                plain(&format!(
                    "{:>3}  {} ({}, {seen}, last in run {})",
                    todo.id, todo.summary, todo.environment, todo.last_run
                ))
            };
            to_stdout(&match json {
                true => serde_json::to_string_pretty(&todos).map_err(Failure::unable)?,
                false if todos.is_empty() => "There is nothing to do.".to_owned(),
                false => todos.iter().map(line).collect::<Vec<_>>().join("\n"),
            });
        }
    }
    Ok(Exit::Success)
}
