//! The gRPC service `Connections`, which manages a project's connections to outside services and its schedules.

use super::{Api, RpcResult, caller, respond};
use reprise_domain::access::Right;
use reprise_domain::notifications::connection::ConnectionForm;
use reprise_domain::schedule::Schedule;
use reprise_proto::{Convert, v1};
use tonic::Request;
#[tonic::async_trait]
impl v1::connections_server::Connections for Api {
    async fn add(&self, request: Request<v1::NewConnection>) -> RpcResult<v1::Connection> {
        let caller = caller(&request, Right::Administer)?;
        let v1::NewConnection { r#ref, kind, url, token, secret, repository, plan, from, to, only_failures } =
            request.into_inner();
        let v1::SetupRef { project, name } = r#ref.unwrap_or_default();
        let project = self.project(&caller, &project).await?;
        let form = ConnectionForm {
            kind: Convert::from_wire(kind)?,
            url,
            token,
            secret,
            repository,
            plan,
            from,
            to,
            only_failures,
        };
        respond(self.0.connections.add(&project, &name, form).await?)
    }

    async fn list(&self, request: Request<v1::ProjectRef>) -> RpcResult<v1::ConnectionList> {
        let project = self.project(&caller(&request, Right::Read)?, &request.get_ref().project).await?;
        respond(self.0.connections.list(&project).await?)
    }

    async fn remove(&self, request: Request<v1::SetupRef>) -> RpcResult<v1::Empty> {
        let project = self.project(&caller(&request, Right::Administer)?, &request.get_ref().project).await?;
        respond(self.0.connections.remove(&project, &request.get_ref().name).await?)
    }

    async fn test(&self, request: Request<v1::SetupRef>) -> RpcResult<v1::Empty> {
        let project = self.project(&caller(&request, Right::Administer)?, &request.get_ref().project).await?;
        respond(self.0.connections.test(&project, &request.get_ref().name).await?)
    }

    async fn add_schedule(&self, request: Request<v1::NewSchedule>) -> RpcResult<v1::Schedule> {
        let caller = caller(&request, Right::Write)?;
        let v1::NewSchedule { r#ref, cron, zone, plan, environment } = request.into_inner();
        let v1::SetupRef { project, name } = r#ref.unwrap_or_default();
        let project = self.project(&caller, &project).await?;
        let schedule =
            Schedule { project, name, cron, zone: zone.unwrap_or_default(), plan, environment, ..Schedule::default() };
        respond(self.0.schedules.add(schedule).await?)
    }

    async fn list_schedules(&self, request: Request<v1::ProjectRef>) -> RpcResult<v1::ScheduleList> {
        let project = self.project(&caller(&request, Right::Read)?, &request.get_ref().project).await?;
        respond(self.0.schedules.list(&project).await?)
    }

    async fn remove_schedule(&self, request: Request<v1::SetupRef>) -> RpcResult<v1::Empty> {
        let project = self.project(&caller(&request, Right::Write)?, &request.get_ref().project).await?;
        respond(self.0.schedules.remove(&project, &request.get_ref().name).await?)
    }
}
