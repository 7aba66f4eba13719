//! Advancing an Evaluation's record until all of it waits. Nothing here does I/O.

mod calls;
mod host;
mod inference;
pub(crate) mod mind;
mod prompt;
mod verification;

use harnesscheck_hns::{Compiler, Failure, FailureKind, Machine, Package, Program, Request, Step};
use harnesscheck_protocol::harness::{Authority, BranchRecord};
use serde_json::Value;

use crate::authority::{Bounds, Settlement, Tools};
use crate::deployment::Deployment;
use crate::evaluation::{Activity, Context, Entry, Evaluation, ROOT, Task};
use crate::failures::classified;
use crate::store::Shared;

/// The branches that one Evaluation may start in all.
const MAX_BRANCHES: usize = 4096;

/// An Evaluation, with all that its next steps depend on.
pub(crate) struct Plan<'a> {
    pub(crate) evaluation: &'a mut Evaluation,
    pub(crate) package: &'a Package,
    pub(crate) compiler: &'a Compiler,
    pub(crate) mind: &'a mut Shared,
    pub(crate) objective: &'a mut Option<Shared>,
    pub(crate) deployment: &'a Deployment,
    pub(crate) authority: &'a Authority,
    pub(crate) settlement: &'a Settlement,
}

type Outcome = Result<Value, Failure>;

impl Plan<'_> {
    pub(crate) fn advance(&mut self) {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for number in Vec::from_iter(self.evaluation.tasks.keys().copied()) {
                // A task that was joined earlier in this pass is gone.
                let Some(mut task) = self.evaluation.tasks.remove(&number) else {
                    continue;
                };
                while self.step(&mut task) {
                    has_moved = true;
                }
                self.evaluation.tasks.insert(number, task);
            }
        }
        match self.take_outcome(ROOT) {
            Some(Ok(value)) => self.conclude_with(value),
            Some(Err(failure)) => self.evaluation.fail(&failure),
            None => {}
        }
        self.advance_checks();
    }

    /// Whether the task moved.
    fn step(&mut self, task: &mut Task) -> bool {
        let answer = match &mut task.activity {
            Activity::Runnable => return self.run(task),
            Activity::Calling(job) => self.advance_call(job, &task.context),
            Activity::Inferring(inference) => self.advance_inference(inference, &task.context),
            Activity::Joining(branches) => self.join(branches),
            Activity::Running(child) => self.take_outcome(*child),
            Activity::Ended(_) => None,
        };
        answer.map(|answer| resume(task, answer)).is_some()
    }

    fn run(&mut self, task: &mut Task) -> bool {
        let program = task
            .context
            .program(&self.evaluation.programs, self.package);
        let steps = &mut self.evaluation.spent.steps;
        match task.machine.advance(program, &self.compiler.limits, steps) {
            Step::Ended(outcome) => task.activity = Activity::Ended(outcome),
            Step::Asks(Request::Host(effect), span) => {
                task.span = Some(span);
                let answer = self.host_effect(effect, &task.context);
                resume(task, answer);
            }
            Step::Asks(request, span) => {
                task.span = Some(span);
                match self.take_up(request, &task.context) {
                    Ok(activity) => task.activity = activity,
                    Err(failure) => resume(task, Err(failure)),
                }
            }
        }
        true
    }

    fn take_up(&mut self, request: Request, context: &Context) -> Result<Activity, Failure> {
        Ok(match request {
            Request::Call { tool, arguments } => Activity::Calling(self.new_job(tool, arguments)),
            Request::Infer(question) => {
                Activity::Inferring(Box::new(self.new_inference(question, context)?))
            }
            Request::Par(branches) => {
                let spent = &mut self.evaluation.spent.branches;
                spend(spent, branches.len(), MAX_BRANCHES, "branches")?;
                let tasks = branches
                    .into_iter()
                    .map(|(name, machine)| (name, self.spawn(machine, context.clone())));
                Activity::Joining(tasks.collect())
            }
            Request::Run(hash) => Activity::Running(self.spawn_program(hash, context)?),
            _ => {
                let message = "the runtime does not know this effect";
                return Err(Failure::new(FailureKind::Integrity, message));
            }
        })
    }

    fn spawn(&mut self, machine: Machine, context: Context) -> u64 {
        let number = self.evaluation.next_number();
        self.evaluation
            .tasks
            .insert(number, Task::new(machine, context));
        number
    }

    /// Yao Semantics §8: today's authority, within the ceiling that the program was admitted with.
    fn spawn_program(&mut self, hash: String, parent: &Context) -> Result<u64, Failure> {
        let Some(admitted) = self.evaluation.programs.get(&hash) else {
            let message = format!("no program {hash} was admitted");
            return Err(Failure::new(FailureKind::Integrity, message));
        };
        let ceiling = Some(&self.scope(parent) & &admitted.ceiling);
        let mut context = Context {
            program: Some(hash.clone()),
            ceiling,
            nesting: parent.nesting,
        };
        let most = self.compiler.limits.program_nesting;
        spend(&mut context.nesting, 1, most, "nested programs")?;
        self.authorise_program(&admitted.program, &context)?;
        let machine = Machine::new(&admitted.program, &self.evaluation.environment);
        Ok(self.spawn(machine, context))
    }

    fn outcome_of(&self, task: u64) -> Option<&Outcome> {
        match &self.evaluation.tasks.get(&task)?.activity {
            Activity::Ended(outcome) => Some(outcome),
            _ => None,
        }
    }

    fn take_outcome(&mut self, task: u64) -> Option<Outcome> {
        let outcome = self.outcome_of(task)?.clone();
        self.evaluation.tasks.remove(&task);
        Some(outcome)
    }

    /// Yao Semantics §7.3: waits for every branch, and keeps each one's end for the audit.
    fn join(&mut self, branches: &[(String, u64)]) -> Option<Outcome> {
        branches
            .iter()
            .try_for_each(|(_, task)| self.outcome_of(*task).map(drop))?;
        let (mut values, mut failures, mut messages) = (Vec::new(), Vec::new(), Vec::new());
        for (name, task) in branches {
            let outcome = self.take_outcome(*task)?;
            let failure = outcome.as_ref().err();
            self.audit(Entry::Branch(BranchRecord {
                name: name.clone(),
                value: outcome.clone().unwrap_or_default(),
                failure: failure.map(|failure| classified(failure).class),
            }));
            match outcome {
                Ok(value) => values.push((name.clone(), value)),
                Err(failure) => {
                    messages.push(format!("branch {name}: {failure}"));
                    failures.push(failure);
                }
            }
        }
        let message = messages.join("; ");
        // A sibling's ordinary failure must not let `fallback` catch a loss of authority.
        match failures.into_iter().min_by_key(Failure::is_catchable) {
            Some(failure) => Some(Err(Failure {
                message,
                is_parallel: true,
                ..failure
            })),
            None => Some(Ok(Value::from_iter(values))),
        }
    }

    fn audit(&mut self, entry: Entry) {
        self.evaluation.new_audit_entries.push(entry);
    }

    /// The effective capabilities, as they are now.
    fn scope(&self, context: &Context) -> Tools {
        let mut scope = (self.settlement)(Bounds {
            policy: self.authority.policy.clone(),
            principal: self.authority.principal.tools.clone(),
            target: self.authority.target.clone(),
            entry: self.package.program.tools.clone(),
            lease: self.evaluation.lease.clone(),
            ceiling: context.ceiling.clone(),
        });
        scope.retain(|tool| self.deployment.tools.contains_key(tool));
        scope
    }

    /// Yao Core §8.2: every tool that the runtime may have to call is allowed, before any is called.
    pub(crate) fn authorise_program(
        &self,
        program: &Program,
        context: &Context,
    ) -> Result<(), Failure> {
        let scope = self.scope(context);
        let mut called = program.called_tools().into_iter();
        let denied = called.find(|tool| !scope.contains(*tool));
        denied.map_or(Ok(()), |tool| Err(self.denial(tool)))
    }

    fn denial(&self, tool: &str) -> Failure {
        let why = if self.deployment.tools.contains_key(tool) {
            "is not among the effective capabilities"
        } else {
            "is no tool of this deployment"
        };
        Failure::new(FailureKind::Authority, format!("{tool} {why}"))
    }
}

fn resume(task: &mut Task, answer: Outcome) {
    let span = task.span.take();
    task.machine
        .resume(answer.map_err(|failure| span.iter().fold(failure, Failure::at)));
    task.activity = Activity::Runnable;
}

/// Takes `amount` from a budget of `most`, of which `spent` is gone.
fn spend(spent: &mut usize, amount: usize, most: usize, what: &str) -> Result<(), Failure> {
    if *spent + amount > most {
        let message = format!("the limit of {most} {what} is reached");
        return Err(Failure::new(FailureKind::Resource, message));
    }
    *spent += amount;
    Ok(())
}
