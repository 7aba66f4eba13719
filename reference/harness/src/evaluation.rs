//! The durable record of one Evaluation: all that another process needs to go on with it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use harnesscheck_clients::chat::Message;
use harnesscheck_hns::{Environment, Failure, Machine, Package, Program, Question, Span};
use harnesscheck_protocol::harness::{
    self as wire, AuthorityClass, Binding, State, Verifier, Wait,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::authority::Tools;
use crate::failures::classified;
use crate::records::Records;
use crate::workers::Claims;

/// The task that runs the Entry Program.
pub(crate) const ROOT: u64 = 0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Evaluation {
    pub(crate) binding: Binding,
    pub(crate) environment: Environment,
    pub(crate) input: String,
    pub(crate) lease: Option<Tools>,
    pub(crate) spent: Spent,
    /// The last number given to a task or to a piece of work.
    pub(crate) sequence: u64,
    pub(crate) tasks: BTreeMap<u64, Task>,
    /// The admitted Program Values, by hash.
    pub(crate) programs: BTreeMap<String, Admitted>,
    pub(crate) records: Records,
    /// Those that must pass its Outcome before it is completed.
    pub(crate) required_verifiers: BTreeSet<String>,
    pub(crate) checks: Vec<Check>,
    pub(crate) claims: Claims,
    pub(crate) end: Option<State>,
    /// How often it has been committed.
    #[serde(skip)]
    pub(crate) revision: i64,
    /// What the next commit adds to its audit.
    #[serde(skip)]
    pub(crate) new_audit_entries: Vec<Entry>,
}

/// One budget serves the Evaluation and all its children (Yao Semantics §11).
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Spent {
    pub(crate) steps: usize,
    pub(crate) tool_effects: usize,
    pub(crate) inferences: usize,
    pub(crate) branches: usize,
    pub(crate) host_effects: usize,
    pub(crate) stored_bytes: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Admitted {
    pub(crate) program: Arc<Program>,
    /// As the model wrote it, for provenance.
    pub(crate) source: String,
    /// The effective capabilities at its admission (Yao Semantics §8).
    pub(crate) ceiling: Tools,
}

/// One thread of control: the root, a branch of a `par`, or a Program Value that is being run.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Task {
    pub(crate) machine: Machine,
    pub(crate) context: Context,
    pub(crate) activity: Activity,
    /// Of the expression that it waits at.
    pub(crate) span: Option<Span>,
}

/// What a task inherits from the one that made it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Context {
    /// The hash of the Program Value that it is in, unless that is the Entry Program.
    pub(crate) program: Option<String>,
    pub(crate) ceiling: Option<Tools>,
    /// How many `run`s it is inside.
    pub(crate) nesting: usize,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Activity {
    Runnable,
    Calling(Job),
    Inferring(Box<Inference>),
    /// The name and the task of each branch.
    Joining(Vec<(String, u64)>),
    Running(u64),
    Ended(Result<Value, Failure>),
}

/// One tool effect.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) work_id: String,
    pub(crate) tool: String,
    pub(crate) arguments: Map<String, Value>,
    pub(crate) stage: JobStage,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum JobStage {
    New,
    NeedsApproval,
    Ready,
    /// Committed before the call leaves, so the tool may or may not have seen it.
    Sent,
    Done(Result<Value, Failure>),
}

/// A Verifier's call that has no result yet.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Check {
    pub(crate) verifier: Verifier,
    pub(crate) job: Job,
}

/// A model-owned loop: the Entry Program's, or a child's.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Inference {
    pub(crate) id: String,
    pub(crate) question: Question,
    /// What the body names, within the authority that the inference began with.
    pub(crate) tools: Tools,
    pub(crate) messages: Vec<Message>,
    /// How many requests have been answered.
    pub(crate) rounds: usize,
    pub(crate) turn: Turn,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Turn {
    /// The model's calls that are still to be answered, each with the model's id for it. They run in order.
    Calls(Vec<(String, Job)>),
    Asked {
        offered: Tools,
    },
    Done(Result<Value, Failure>),
}

/// One line of the audit.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Entry {
    Effect(wire::EffectRecord),
    Inference(wire::InferenceRecord),
    Branch(wire::BranchRecord),
    Program(wire::ProgramRecord),
}

impl Context {
    /// The program that the task is in.
    pub(crate) fn program<'a>(
        &self,
        admitted: &'a BTreeMap<String, Admitted>,
        package: &'a Package,
    ) -> &'a Program {
        let own = self.program.as_ref().and_then(|hash| admitted.get(hash));
        own.map_or(&package.program, |own| &own.program)
    }
}

impl Inference {
    /// Whether it waits for the model.
    pub(crate) fn is_asked(&self) -> bool {
        matches!(self.turn, Turn::Asked { .. })
    }
}

impl Task {
    pub(crate) fn new(machine: Machine, context: Context) -> Self {
        Self {
            machine,
            context,
            activity: Activity::Runnable,
            span: None,
        }
    }

    pub(crate) fn jobs(&mut self) -> Vec<&mut Job> {
        match &mut self.activity {
            Activity::Calling(job) => vec![job],
            Activity::Inferring(inference) => match &mut inference.turn {
                Turn::Calls(calls) => calls.iter_mut().map(|(_, job)| job).collect(),
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    pub(crate) fn inference(&mut self) -> Option<&mut Inference> {
        match &mut self.activity {
            Activity::Inferring(inference) => Some(inference),
            _ => None,
        }
    }
}

impl Evaluation {
    pub(crate) fn new(
        binding: Binding,
        environment: Environment,
        request: &wire::Start,
        program: &Program,
    ) -> Self {
        let root = Task::new(Machine::new(program, &environment), Context::default());
        Self {
            binding,
            environment,
            input: request.input.clone(),
            lease: request.lease.clone(),
            spent: Spent::default(),
            sequence: ROOT,
            tasks: BTreeMap::from([(ROOT, root)]),
            programs: BTreeMap::new(),
            records: Records::default(),
            required_verifiers: request.verifiers.clone(),
            checks: Vec::new(),
            claims: Claims::default(),
            end: None,
            revision: 0,
            new_audit_entries: Vec::new(),
        }
    }

    #[expect(clippy::misnamed_getters, reason = "a Binding's `id` is its package's")]
    pub(crate) fn id(&self) -> &str {
        &self.binding.evaluation
    }

    pub(crate) fn next_number(&mut self) -> u64 {
        self.sequence += 1;
        self.sequence
    }

    /// Yao Semantics §5: the Evaluation and a rising number. It is committed before anything bears it.
    pub(crate) fn next_work_id(&mut self) -> String {
        let number = self.next_number();
        format!("{}.{number}", self.id())
    }

    pub(crate) fn jobs(&mut self) -> impl Iterator<Item = &mut Job> {
        self.tasks.values_mut().flat_map(Task::jobs)
    }

    pub(crate) fn jobs_and_checks(&mut self) -> impl Iterator<Item = &mut Job> {
        let checks = self.checks.iter_mut().map(|check| &mut check.job);
        self.tasks.values_mut().flat_map(Task::jobs).chain(checks)
    }

    pub(crate) fn inferences(&mut self) -> impl Iterator<Item = &mut Inference> {
        self.tasks.values_mut().filter_map(Task::inference)
    }

    /// An end is final. Whatever was waiting is dropped, so a late answer finds nothing to resume.
    pub(crate) fn finish(&mut self, end: State) {
        if self.end.is_none() {
            let status = match end {
                State::Cancelled => "cancelled",
                _ => "failed",
            };
            self.record_ending(status, Value::Null);
            self.end = Some(end);
            self.tasks.clear();
            self.checks.clear();
        }
    }

    pub(crate) fn fail(&mut self, failure: &Failure) {
        let failure = classified(failure);
        self.finish(State::Failed { failure });
    }

    /// Adds the runtime's Outcome, unless the program has already ended in some way.
    pub(crate) fn record_ending(&mut self, status: &str, value: Value) {
        if self.records.ending().is_none() {
            let id = self.next_work_id();
            let evidence = self.records.evidence.iter();
            self.records.outcomes.push(wire::Outcome {
                outcome_id: id.clone(),
                scope: self.id().to_owned(),
                producer: "runtime".into(),
                authority_class: AuthorityClass::Runtime,
                status: status.to_owned(),
                terminal: true,
                evidence_refs: evidence.map(|item| item.evidence_id.clone()).collect(),
                asserted_at_node: id,
                value,
            });
        }
    }

    /// Whether a recovery has nothing to do for it.
    pub(crate) fn is_over(&self) -> bool {
        self.end.is_some() && self.checks.is_empty()
    }

    pub(crate) fn state(&mut self) -> State {
        let is_due = |job: &mut Job| matches!(job.stage, JobStage::Ready | JobStage::Sent);
        let moves_on =
            self.jobs().any(is_due) || self.inferences().any(|inference| inference.is_asked());
        let mut end = self.end.clone();
        if let Some(State::Completed { verification, .. }) = &mut end {
            *verification = self.records.verification();
        }
        let pending = self
            .jobs()
            .find(|job| job.stage == JobStage::NeedsApproval && !moves_on);
        let waiting = pending.map(|job| Wait::Approval {
            approval: job.work_id.clone(),
            tool: job.tool.clone(),
        });
        end.or(waiting.map(State::Waiting))
            .unwrap_or(State::Running)
    }
}
