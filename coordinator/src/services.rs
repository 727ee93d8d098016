//! Puts the services together. Each is given only those that it uses.

use crate::auth::Auth;
use crate::change_sets::ChangeSets;
use crate::chat::Chat;
use crate::check_log::CheckLog;
use crate::corrections::Corrections;
use crate::db::Database;
use crate::dispatcher::Dispatcher;
use crate::evidence::EvidenceStore;
use crate::integrations::{Connections, Delivery, PullRequests};
use crate::jobs::Jobs;
use crate::projects::{Checkout, DatabaseStore, FolderStore, ProjectStore, Projects, Secrets};
use crate::quality::{Quality, RunNotes};
use crate::results::{Listings, Results, TestHistory, Todos};
use crate::retention::Retention;
use crate::review::Reviewer;
use crate::runs::{Runs, Watches};
use crate::scheduler::{Host, Metrics, Scheduler, SchedulerParts};
use crate::sent_forms::SentForms;
use crate::triggers::{MergeHooks, Schedules};
use crate::vault::Vault;
use crate::workers::Workers;
use reprise_language::secret::Secret;
use reprise_model::{EgressPolicy, Models};
use std::sync::{Arc, Mutex};
use url::Url;

/// The storage and settings from which a coordinator's services are assembled.
pub struct Foundation {
    pub db: Database,
    pub evidence: EvidenceStore,
    pub vault: Vault,
    pub host: Host,
    /// The local project's folder. If it is `None`, projects are kept in the database.
    pub checkout: Option<Box<dyn Checkout>>,
    pub models: Models,
    pub metrics: Metrics,
    pub redis_url: Option<Secret>,
    pub egress_policy: EgressPolicy,
    pub public_url: Option<Url>,
}

/// Holds every service, for the adapters in `api/` and `web/`. It has no behaviour of its own.
pub struct Services {
    pub db: Database,
    pub auth: Arc<Auth>,
    pub evidence: Arc<EvidenceStore>,
    pub results: Arc<Results>,
    pub listings: Listings,
    pub todos: Todos,
    pub sent_forms: SentForms,
    pub secrets: Arc<Secrets>,
    pub projects: Arc<Projects>,
    pub change_sets: Arc<ChangeSets>,
    pub corrections: Corrections,
    pub quality: Arc<Quality>,
    pub connections: Arc<Connections>,
    pub delivery: Arc<Delivery>,
    pub scheduler: Arc<Scheduler>,
    pub dispatcher: Dispatcher,
    pub runs: Arc<Runs>,
    pub watches: Arc<Watches>,
    pub chat: Chat,
    pub schedules: Arc<Schedules>,
    pub merge_hooks: MergeHooks,
    pub retention: Arc<Retention>,
    /// The address of Redis, which runners are given when they join.
    pub redis_url: Option<Secret>,
}

pub fn assemble(foundation: Foundation) -> Arc<Services> {
    let Foundation { db, evidence, vault, host, checkout, models, metrics, redis_url, egress_policy, public_url } =
        foundation;
    let evidence = Arc::new(evidence);
    let vault = Arc::new(vault);
    let models = Arc::new(models);
    let workers = if host.is_server() { Workers::threads() } else { Workers::Inline };

    let auth = Arc::new(Auth::new(db.clone()));
    let results = Arc::new(Results::new(db.clone()));
    let history = Arc::new(TestHistory::new(db.clone()));
    let check_log = Arc::new(CheckLog::new(db.clone()));

    let secrets = Arc::new(Secrets::new(db.clone(), vault.clone()));
    let store: Box<dyn ProjectStore> = match checkout {
        Some(checkout) => Box::new(FolderStore(checkout)),
        None => Box::new(DatabaseStore { db: db.clone(), secrets: secrets.clone() }),
    };
    let projects = Arc::new(Projects { store, db: db.clone(), check_log: check_log.clone(), workers: workers.clone() });
    let change_sets = Arc::new(ChangeSets { db: db.clone(), projects: projects.clone(), workers: workers.clone() });
    let corrections = Corrections {
        db: db.clone(),
        results: results.clone(),
        projects: projects.clone(),
        change_sets: change_sets.clone(),
    };

    let notes = Arc::new(RunNotes {
        db: db.clone(),
        results: results.clone(),
        history: history.clone(),
        check_log: check_log.clone(),
    });
    let quality = Arc::new(Quality {
        db: db.clone(),
        results: results.clone(),
        history: history.clone(),
        evidence: evidence.clone(),
        projects: projects.clone(),
        check_log,
        workers: workers.clone(),
    });

    let connections = Arc::new(Connections { db: db.clone(), vault: vault.clone(), egress_policy, public_url });
    let pull_requests = Arc::new(PullRequests { connections: host.is_server().then(|| connections.clone()) });
    let delivery = Arc::new(Delivery {
        db: db.clone(),
        connections: connections.clone(),
        results: results.clone(),
        change_sets: change_sets.clone(),
    });

    let jobs = Arc::new(Jobs { db: db.clone(), vault, results: results.clone() });
    let reviewer = Reviewer {
        results: results.clone(),
        history: history.clone(),
        jobs: jobs.clone(),
        notes: notes.clone(),
        quality: quality.clone(),
        pull_requests: pull_requests.clone(),
        models: models.clone(),
    };
    let scheduler = Scheduler::start(SchedulerParts {
        db: db.clone(),
        host,
        projects: projects.clone(),
        jobs: jobs.clone(),
        reviewer,
        models: models.clone(),
        metrics,
    });
    let dispatcher = Dispatcher {
        db: db.clone(),
        scheduler: scheduler.clone(),
        jobs: jobs.clone(),
        evidence: evidence.clone(),
        failing_since: Mutex::default(),
    };
    let runs = Arc::new(Runs {
        scheduler: scheduler.clone(),
        projects: projects.clone(),
        secrets: secrets.clone(),
        change_sets: change_sets.clone(),
        pull_requests,
        notes,
        history,
        jobs,
        workers,
    });

    Arc::new(Services {
        listings: Listings::new(db.clone()),
        todos: Todos::new(db.clone()),
        sent_forms: SentForms { db: db.clone() },
        watches: Arc::new(Watches { scheduler: scheduler.clone(), results: results.clone(), auth: auth.clone() }),
        chat: Chat { db: db.clone(), results: results.clone(), projects: projects.clone(), runs: runs.clone(), models },
        schedules: Arc::new(Schedules { db: db.clone(), projects: projects.clone(), runs: runs.clone() }),
        merge_hooks: MergeHooks { connections: connections.clone(), runs: runs.clone() },
        retention: Arc::new(Retention { db: db.clone(), results: results.clone(), evidence: evidence.clone() }),
        db,
        auth,
        evidence,
        results,
        secrets,
        projects,
        change_sets,
        corrections,
        quality,
        connections,
        delivery,
        scheduler,
        dispatcher,
        runs,
        redis_url,
    })
}
