//! What to tell the author of a step whose target is missing or ambiguous: what is there instead, and what to write.

use super::healing::words_for;
use super::search::Wanted;
use crate::surface::{Execution, Quiescence, Result, Surface, with_nearest};
use reprise_domain::failure::{Failure, FailureKind};
use reprise_domain::matching::locate::{self, Miss};
use reprise_domain::matching::{Element, Observation, Query, Want};
use reprise_language::sentence::{self, Target, TargetName};
use reprise_language::text::{self, quoted};

const MOST_SENTENCES: usize = 6;

/// A page that cannot be read any more leaves the failure as it is.
pub async fn advise(failure: Failure, wanted: Wanted<'_>, surface: &mut dyn Surface, run: &Execution<'_>) -> Failure {
    let mut failure = with_nearest(surface, failure, wanted.target).await;
    let found = match failure.kind {
        FailureKind::Ambiguous => tied(wanted, surface).await.map(|tied| (None, tied)),
        FailureKind::NotFound => instead(wanted, surface).await,
        _ => return failure,
    };
    let (note, elements) = found.unwrap_or_default();
    failure.note = note;
    for element in elements.iter().take(MOST_SENTENCES) {
        // A scope says which record the step is about, so an element that the step did not name must stay within it.
        let kept = (failure.kind == FailureKind::NotFound && !wanted.target.scopes.is_empty()).then_some(wanted.target);
        let Ok(Some(target)) = words_for(surface, element, wanted.want, kept).await else { continue };
        let target = Target::read(&target.written(|text| run.filler.generalise(text)));
        failure.sentences.extend(target.and_then(|target| sentence::retarget(run.text, wanted.slot, &target)));
    }
    failure
}

/// Returns why a text that a check looked for is not seen, if the page has it in another way.
pub async fn note_on_text(words: &str, surface: &mut dyn Surface) -> Option<String> {
    let queries =
        [Query { hidden: true, ..Query::for_target(&Target::named(words, None), Want::Any) }, Query::inventory(&[])];
    let [hidden, controls] = observe(surface, queries).await.ok()?;
    as_value(words, &controls).or_else(|| as_hidden(words, &hidden))
}

async fn observe<const N: usize>(surface: &mut dyn Surface, queries: [Query; N]) -> Result<[Observation; N]> {
    let page_state = surface.observe(&queries, Quiescence::Written).await?;
    page_state.and_then(|page_state| page_state.observations.try_into().ok()).ok_or(crate::surface::Halt::Gone)
}

async fn tied(Wanted { target, want, .. }: Wanted<'_>, surface: &mut dyn Surface) -> Result<Vec<Element>> {
    let [page] = observe(surface, [Query { signals: true, ..Query::for_target(target, want) }]).await?;
    Ok(match locate::choose(target, want, &page) {
        Err(Miss::Tied(tied)) => tied.into_iter().cloned().collect(),
        _ => Vec::new(),
    })
}

/// Returns a note on what has the target's name, and the elements that the step could name in its place.
async fn instead(
    Wanted { target, want, .. }: Wanted<'_>,
    surface: &mut dyn Surface,
) -> Result<(Option<String>, Vec<Element>)> {
    let Some(words) = target.words() else { return Ok(Default::default()) };
    let any_kind =
        Target { name: TargetName::Whole(words.to_owned()), kind: None, ordinal: None, scopes: target.scopes.clone() };
    let named = Query { signals: true, ..Query::for_target(&any_kind, Want::Any) };
    let [named, hidden, controls] =
        observe(surface, [named.clone(), Query { hidden: true, ..named }, Query::inventory(&target.scopes)]).await?;
    let namesakes = locate::all(&any_kind, &named).unwrap_or_default();
    if let Some(namesake) = namesakes.first().filter(|_| target.ordinal.is_none()) {
        let flaw = match want {
            _ if want.fit(namesake).is_some() => "is of another kind",
            Want::Editable | Want::Field => "is not editable",
            Want::List => "is not a list",
            Want::Checkable | Want::Toggled => "is not something that is checked",
            _ => "is not a control",
        };
        let usable = namesakes.iter().filter(|element| want.fit(element).is_some()).copied().cloned().collect();
        return Ok((Some(format!("{namesake} is there, but {flaw}")), usable));
    }
    let note = as_value(words, &controls).or_else(|| as_hidden(words, &hidden));
    let in_scope = locate::in_scope(target, want, &controls).unwrap_or_default();
    let is_of_its_kind = |element: &&Element| target.kind.is_none_or(|kind| locate::stretch(kind, element).is_some());
    let names = in_scope
        .into_iter()
        .filter(is_of_its_kind)
        .filter(|element| text::is_near(words, element.name()))
        .map(|element| (element.name().to_owned(), element.clone()));
    let nearest = if note.is_none() { text::nearest(words, names, 1) } else { Vec::new() };
    Ok((note, nearest))
}

fn as_value(words: &str, controls: &Observation) -> Option<String> {
    let holds = |field: &&Element| !field.secret && field.values.iter().any(|value| text::contains(value, words));
    let field = controls.elements.iter().find(holds)?;
    Some(format!(
        "{} is in the value of {field}, and a value is neither a name nor text. Use `has the value`",
        quoted(words)
    ))
}

fn as_hidden(words: &str, page: &Observation) -> Option<String> {
    let element = page.elements.iter().find(|element| element.hidden && text::same(element.name(), words))?;
    Some(format!("{element} is in the page, but hidden. A step may have to open or hover over something first"))
}
