//! The random choices that decide a generated scenario. Each kill belongs to its effect, so dropping one step moves
//! no other step's kill.

use proptest::prelude::*;
use proptest::{bool, collection, option};

#[derive(Debug, Clone)]
pub(crate) struct Choices {
    pub(super) steps: Vec<Step>,
    pub(super) ending: Option<Ending>,
    /// It is started through an Objective's default.
    pub(super) by_default: bool,
    /// A later version is installed while it runs.
    pub(super) is_outdated: bool,
    pub(super) killed_before_start: bool,
    pub(super) killed_after_end: bool,
}

/// Each takes the number so far, and gives the next.
#[derive(Debug, Clone)]
pub(super) enum Step {
    Call(Call),
    Infer(Option<Kill>),
    /// An inference that calls a tool. The number is which of its three requests the kill is at.
    LookUp(Option<(Kill, usize)>),
    /// So many calls of one tool, and at which of them the kill is.
    Map(usize, Option<(Kill, usize)>),
    /// A call that fails, and the backup.
    Fallback(Option<Kill>, Vec<Step>),
    /// Whether the steps are in the first branch. The other is never taken.
    If(bool, Vec<Step>),
    Par(Vec<Vec<Step>>),
    Apply(Vec<Step>),
    /// A program that the model writes.
    Run(Option<Kill>, Vec<Step>),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Call {
    pub(super) kill: Option<Kill>,
    pub(super) is_non_idempotent: bool,
    /// It needs approval; and then, whether the runtime is killed while it waits.
    pub(super) approval: Option<bool>,
    /// An argument is a string with escapes.
    pub(super) has_text: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Kill {
    During,
    After,
}

/// A last inference that goes past a bound, which a restart must not have lifted.
#[derive(Debug, Clone, Copy)]
pub(super) enum Ending {
    Lease,
    Inferences,
    Rounds,
}

impl Choices {
    /// All the choices with one step fewer, or with a step's own steps in its place. Proptest never lifts a
    /// step out of another, nor goes back to a part that it has finished with.
    pub(super) fn pruned(&self) -> Vec<Self> {
        let without_ending = self.ending.map(|_| Self {
            ending: None,
            ..self.clone()
        });
        let with_steps = |steps| Self {
            steps,
            ..self.clone()
        };
        let smaller = pruned(&self.steps).into_iter().map(with_steps);
        without_ending.into_iter().chain(smaller).collect()
    }
}

fn pruned(steps: &[Step]) -> Vec<Vec<Step>> {
    let mut all = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let mut replace =
            |with: &[Step]| all.push([&steps[..index], with, &steps[index + 1..]].concat());
        replace(&[]);
        for (place, block) in step.clone().blocks().iter().enumerate() {
            replace(block);
            for smaller in pruned(block) {
                let mut step = step.clone();
                step.blocks()[place] = smaller;
                replace(&[step]);
            }
        }
    }
    all
}

impl Step {
    fn blocks(&mut self) -> &mut [Vec<Self>] {
        match self {
            Self::Fallback(_, steps)
            | Self::If(_, steps)
            | Self::Apply(steps)
            | Self::Run(_, steps) => std::slice::from_mut(steps),
            Self::Par(branches) => branches,
            _ => &mut [],
        }
    }
}

const ENDINGS: &[Ending] = &[Ending::Lease, Ending::Inferences, Ending::Rounds];

prop_compose! {
    pub(super) fn choices()(
        ending in option::weighted(0.3, prop::sample::select(ENDINGS)),
        steps in collection::vec(steps(2), 0..7),
        by_default in bool::weighted(0.4),
        is_outdated in bool::weighted(0.2),
        killed_before_start in bool::weighted(0.2),
        killed_after_end in bool::weighted(0.2),
    ) -> Choices {
        Choices { steps, ending, by_default, is_outdated, killed_before_start, killed_after_end }
    }
}

fn moments() -> impl Strategy<Value = Kill> + Clone {
    prop_oneof![2 => Just(Kill::During), 1 => Just(Kill::After)]
}

/// A choice shrinks towards the first, so the plainest comes first.
fn steps(depth: usize) -> BoxedStrategy<Step> {
    let kill = || option::weighted(0.4, moments());
    let kill_among = || option::weighted(0.6, (moments(), 0..3_usize));
    let approval = option::weighted(0.2, bool::ANY);
    let call = (kill(), bool::weighted(0.25), approval, bool::weighted(0.3));
    let call = call.prop_map(|(kill, is_non_idempotent, approval, has_text)| {
        Step::Call(Call {
            kill,
            is_non_idempotent,
            approval,
            has_text,
        })
    });
    let leaf = prop_oneof![
        5 => call,
        1 => kill().prop_map(Step::Infer),
        2 => kill_among().prop_map(Step::LookUp),
        1 => (1..4_usize, kill_among()).prop_map(|(count, kill)| Step::Map(count, kill)),
    ];
    let Some(inner) = depth.checked_sub(1).map(steps) else {
        return leaf.boxed();
    };
    let block = || collection::vec(inner.clone(), 0..3);
    prop_oneof![
        9 => leaf,
        1 => (kill(), block()).prop_map(|(kill, backup)| Step::Fallback(kill, backup)),
        1 => (bool::ANY, block()).prop_map(|(holds, steps)| Step::If(holds, steps)),
        1 => block().prop_map(Step::Apply),
        2 => collection::vec(block(), 2..4).prop_map(Step::Par),
        1 => (kill(), block()).prop_map(|(kill, steps)| Step::Run(kill, steps)),
    ]
    .boxed()
}
