//! What a client sends to start a run.

use crate::{v1, word};
use reprise_domain::submission::Submission;
use reprise_language::files::config::parse_base_url;
use reprise_language::secret::Secret;
use reprise_language::settings::BrowserName;
use reprise_language::settings::model::Tier;
use reprise_language::suite::{Options, Selection};
use tonic::Status;

impl From<Submission> for v1::SubmitRequest {
    fn from(Submission { sources, assets, recordings, variables, options }: Submission) -> Self {
        let Selection { paths, plan, tags, exclude_tags, shard } = options.selection;
        Self {
            sources,
            assets,
            recordings: recordings.into_iter().map(|(test, text)| (test.to_string(), text)).collect(),
            variables: variables.into_iter().map(|(name, value)| (name, value.expose().to_owned())).collect(),
            idempotency_key: String::new(),
            options: Some(v1::Options {
                project: options.project,
                labels: options.labels.into_iter().collect(),
                paths,
                plan,
                tags,
                exclude_tags,
                shard: shard.map(|shard| format!("{}/{}", shard.index, shard.count)),
                environment: options.environment,
                base_url: options.base_url.map(Into::into),
                browser: options.browser.map(|name| name.as_str().to_owned()),
                all_pictures: options.all_pictures,
                no_reruns: options.no_reruns,
                affected: options.affected,
                changed: options.changed.map(|paths| v1::ChangedFiles { paths }),
                context: Some(options.context.into()),
                model: options.model.as_str().to_owned(),
            }),
        }
    }
}

impl TryFrom<v1::SubmitRequest> for Submission {
    type Error = Status;

    fn try_from(
        v1::SubmitRequest { sources, assets, recordings, variables, options, .. }: v1::SubmitRequest,
    ) -> Result<Self, Status> {
        let v1::Options {
            paths,
            plan,
            tags,
            exclude_tags,
            shard,
            environment,
            base_url,
            browser,
            all_pictures,
            model,
            no_reruns,
            context,
            project,
            labels,
            affected,
            changed,
        } = options.unwrap_or_default();
        let shard = shard.map(|shard| shard.parse()).transpose().map_err(Status::invalid_argument)?;
        Ok(Self {
            sources,
            assets,
            recordings: recordings.into_iter().map(|(test, text)| (test.into(), text)).collect(),
            variables: variables.into_iter().map(|(name, value)| (name, Secret::new(value))).collect(),
            options: Options {
                project,
                labels: crate::abilities(&[], &labels)?.labels,
                selection: Selection { paths, plan, tags, exclude_tags, shard },
                environment,
                base_url: base_url.as_deref().map(parse_base_url).transpose().map_err(Status::invalid_argument)?,
                browser: browser.map(|name| word("browser", &name, BrowserName::from_word)).transpose()?,
                all_pictures,
                every_secret: false,
                affected,
                changed: changed.map(|changed| changed.paths),
                no_reruns,
                context: context.unwrap_or_default().into(),
                model: if model.is_empty() { Tier::Default } else { word("model", &model, Tier::from_word)? },
            },
        })
    }
}
