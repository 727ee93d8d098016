//! Giving a file to a field, a chooser or a drop zone.

use super::WebSurface;
use super::page::{Upload, WidgetPart};
use super::pointing::click;
use crate::surface::{Chosen, Execution, Result, Tried, tried};
use base64::prelude::{BASE64_STANDARD, Engine};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_language::roles::AriaRole;
use reprise_language::sentence::Gesture;

pub async fn upload(
    web: &mut WebSurface<'_>,
    file: &str,
    chosen: Chosen<'_>,
    run: &mut Execution<'_>,
) -> Result<Tried<()>> {
    let Chosen { target, element, frame } = chosen;
    let name = file.rsplit('/').next().unwrap_or(file).to_owned();
    let media_type = mime_guess::from_path(&name).first_raw().unwrap_or_default().to_owned();
    let upload = Upload { name, media_type, base64: BASE64_STANDARD.encode(run.asset(file)?) };
    let overlaid = match element.role {
        AriaRole::File => None,
        _ => web.tab.page(&frame.frame).part_of(element.node, WidgetPart::FileInput, "").await?,
    };
    if element.role != AriaRole::File && overlaid.is_none() {
        web.tab.page(&frame.frame).expect_chooser().await?;
        let clicked = click(web, Gesture::Click, chosen, run).await;
        tried!(clicked.map_err(|halt| if run.has_sent_input { halt.into_failure() } else { halt }));
    } else if element.disabled {
        return Ok(Err(Failure::new(FailureKind::NotReady, format!("{target} is disabled"))));
    }
    web.begin_input(run);
    if web.tab.page(&frame.frame).upload(overlaid.unwrap_or(element.node), upload).await? {
        return Ok(Ok(()));
    }
    Err(Failure::new(FailureKind::NoEffect, format!("{target} opened no file chooser and takes no dropped file"))
        .into())
}
