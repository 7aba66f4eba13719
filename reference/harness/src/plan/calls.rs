//! The life of a tool effect, whether the program or the model asked for it (Harness §6.2, §6.3).

use harnesscheck_hns::{Failure, FailureKind};
use harnesscheck_protocol::harness::EffectRecord;
use serde_json::{Map, Value};

use super::{Outcome, Plan, spend};
use crate::authority::Tools;
use crate::deployment::Tool;
use crate::dispatch::in_doubt;
use crate::evaluation::{Check, Context, Entry, Job, JobStage};

impl<'a> Plan<'a> {
    pub(super) fn new_job(&mut self, tool: String, arguments: Map<String, Value>) -> Job {
        Job {
            work_id: self.evaluation.next_work_id(),
            tool,
            arguments,
            stage: JobStage::New,
        }
    }

    /// Takes the job as far as it goes without waiting, and gives its outcome if it has one.
    pub(super) fn advance_call(&mut self, job: &mut Job, context: &Context) -> Option<Outcome> {
        loop {
            let next = match &job.stage {
                JobStage::New => self.admit_call(job, context),
                // Another worker will find it.
                JobStage::Ready if self.deployment.is_out_of_reach(&job.tool) => return None,
                JobStage::Ready => self.hand_off(job, context),
                JobStage::NeedsApproval | JobStage::Sent => return None,
                JobStage::Done(outcome) => return Some(outcome.clone()),
            };
            job.stage = next.unwrap_or_else(|failure| JobStage::Done(Err(failure)));
        }
    }

    fn authorise(&self, job: &Job, context: &Context) -> Result<(&'a Tool, Tools), Failure> {
        let scope = self.scope(context);
        let tool = self.deployment.tools.get(&job.tool);
        let tool = tool.filter(|_| scope.contains(&job.tool));
        Ok((tool.ok_or_else(|| self.denial(&job.tool))?, scope))
    }

    fn admit_call(&mut self, job: &Job, context: &Context) -> Result<JobStage, Failure> {
        let (tool, _) = self.authorise(job, context)?;
        tool.check_arguments(&job.arguments.clone().into())
            .map_err(|why| Failure::new(FailureKind::Tool, why))?;
        let spent = &mut self.evaluation.spent.tool_effects;
        spend(spent, 1, self.compiler.limits.tool_effects, "tool calls")?;
        Ok(if tool.declared.needs_approval {
            JobStage::NeedsApproval
        } else {
            JobStage::Ready
        })
    }

    /// Yao Semantics §5: authority is checked again at the hand-off, and that check decides.
    fn hand_off(&mut self, job: &Job, context: &Context) -> Result<JobStage, Failure> {
        let (_, scope) = self.authorise(job, context)?;
        self.audit(Entry::Effect(EffectRecord {
            work_id: job.work_id.clone(),
            tool: job.tool.clone(),
            principal: self.authority.principal.id.clone(),
            scope,
        }));
        Ok(JobStage::Sent)
    }

    /// Moves the one job that has this identity and is at this stage. A stale event finds none.
    fn move_job(&mut self, work_id: &str, from: JobStage, to: impl FnOnce(&Job) -> JobStage) {
        let mut jobs = self.evaluation.jobs_and_checks();
        if let Some(job) = jobs.find(|job| job.work_id == work_id && job.stage == from) {
            job.stage = to(job);
        }
    }

    pub(crate) fn decide(&mut self, approval: &str, allow: bool) {
        self.move_job(approval, JobStage::NeedsApproval, |job| match allow {
            true => JobStage::Ready,
            false => JobStage::Done(Err(Failure::new(
                FailureKind::Authority,
                format!("the call of {} was not approved", job.tool),
            ))),
        });
    }

    pub(crate) fn complete_call(&mut self, work_id: &str, outcome: Outcome) {
        let tools = &self.deployment.tools;
        self.move_job(work_id, JobStage::Sent, |job| {
            if let (Ok(result), Some(tool)) = (&outcome, tools.get(&job.tool))
                && let Err(why) = tool.check_result(result)
            {
                return JobStage::Done(Err(Failure::new(FailureKind::Tool, why)));
            }
            JobStage::Done(outcome)
        });
    }

    /// Takes back the calls that were sent by a process which is gone.
    pub(crate) fn reclaim_calls(&mut self, is_in_flight: impl Fn(&str) -> bool) {
        let is_lost = |job: &Job| job.stage == JobStage::Sent && !is_in_flight(&job.work_id);
        for job in self.evaluation.jobs().filter(|job| is_lost(job)) {
            let tool = self.deployment.tools.get(&job.tool);
            job.stage = match tool.is_some_and(|tool| tool.declared.idempotent) {
                true => JobStage::Ready,
                false => JobStage::Done(Err(in_doubt(&job.tool, &job.work_id))),
            };
        }
        // A Verifier only reads, so it can always be asked again.
        for Check { job, .. } in &mut self.evaluation.checks {
            if is_lost(job) {
                job.stage = JobStage::Ready;
            }
        }
    }
}
