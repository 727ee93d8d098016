//! Converts a submission, which a client sends to start a run, to and from its API message.

use super::Convert;
use crate::v1;
use reprise_domain::submission::Submission;
use reprise_language::files::config::parse_base_url;
use reprise_language::secret::Secret;
use reprise_language::settings::model::Tier;
use reprise_language::suite::{Selection, Shard, SuiteOptions};
use tonic::Status;

impl From<Submission> for v1::SubmitRequest {
    fn from(Submission { sources, assets, recordings, variables, options, bindings: _ }: Submission) -> Self {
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
                browser: options.browser.to_wire(),
                all_pictures: options.all_pictures,
                no_reruns: options.no_reruns,
                affected: options.affected,
                changed: options.changed.map(|paths| v1::ChangedFiles { paths }),
                context: options.context.to_wire(),
                model: Some(options.model).to_wire(),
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
        let shard = shard.map(|shard| shard.parse::<Shard>()).transpose().map_err(Status::invalid_argument)?;
        Ok(Self {
            bindings: Default::default(),
            sources,
            assets,
            recordings: recordings.into_iter().map(|(test, text)| (test.into(), text)).collect(),
            variables: variables.into_iter().map(|(name, value)| (name, Secret::new(value))).collect(),
            options: SuiteOptions {
                project,
                labels: super::work::abilities(Vec::new(), &labels)?.labels,
                selection: Selection { paths, plan, tags, exclude_tags, shard },
                environment,
                base_url: base_url.as_deref().map(parse_base_url).transpose().map_err(Status::invalid_argument)?,
                browser: Convert::from_wire(browser)?,
                all_pictures,
                every_secret: false,
                affected,
                changed: changed.map(|changed| changed.paths),
                no_reruns,
                context: Convert::from_wire(context)?,
                model: model.map(Tier::from_wire).transpose()?.unwrap_or_default(),
            },
        })
    }
}
