//! The random choices that decide a generated scenario. Each kill belongs to its effect, so dropping one step moves
//! no other step's kill.

use proptest::prelude::*;
use proptest::sample::select;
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
    /// An inference that makes two calls in one turn.
    TwoCalls([Call; 2]),
    /// A call that gives the awkward value of this number, and one that hands it on, which the kill is at.
    Relay(usize, Option<Kill>),
    /// Calls of one tool with these arguments, which may repeat, and at which of them the kill is.
    Map(Vec<u8>, Option<(Kill, usize)>),
    /// A call that fails or whose result does not decode, and the backup.
    Fallback(Setback, Option<Kill>, Vec<Step>),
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

#[derive(Debug, Clone, Copy)]
pub(super) enum Setback {
    ToolError,
    WrongType,
}

/// A last step that goes wrong, whatever restarts there have been.
#[derive(Debug, Clone, Copy)]
pub(super) enum Ending {
    /// An inference names a tool that the lease leaves out.
    Lease,
    /// An inference names a tool that is granted only once it has begun.
    LateGrant,
    Inferences,
    Rounds,
    FailedCall,
    DeniedCall,
    Cancellation,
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
            Self::Fallback(_, _, steps)
            | Self::If(_, steps)
            | Self::Apply(steps)
            | Self::Run(_, steps) => std::slice::from_mut(steps),
            Self::Par(branches) => branches,
            _ => &mut [],
        }
    }
}

const ENDINGS: &[Ending] = &[
    Ending::Lease,
    Ending::LateGrant,
    Ending::Inferences,
    Ending::Rounds,
    Ending::FailedCall,
    Ending::DeniedCall,
    Ending::Cancellation,
];

prop_compose! {
    pub(super) fn choices()(
        ending in option::weighted(0.5, select(ENDINGS)),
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

prop_compose! {
    fn call(needs_approval: f64)(
        kill in option::weighted(0.4, moments()),
        is_non_idempotent in bool::weighted(0.25),
        approval in option::weighted(needs_approval, bool::ANY),
        has_text in bool::weighted(0.3),
    ) -> Call {
        Call { kill, is_non_idempotent, approval, has_text }
    }
}

/// A choice shrinks towards the first, so the plainest comes first.
fn steps(depth: usize) -> BoxedStrategy<Step> {
    let kill = || option::weighted(0.4, moments());
    let kill_among = || option::weighted(0.6, (moments(), 0..3_usize));
    let arguments = collection::vec(0..3_u8, 1..4);
    let leaf = prop_oneof![
        5 => call(0.25).prop_map(Step::Call),
        1 => kill().prop_map(Step::Infer),
        2 => kill_among().prop_map(Step::LookUp),
        1 => (arguments, kill_among()).prop_map(|(arguments, kill)| Step::Map(arguments, kill)),
        2 => (0..64_usize, option::weighted(0.8, moments())).prop_map(|(value, kill)| Step::Relay(value, kill)),
        1 => [call(0.6), call(0.6)].prop_map(Step::TwoCalls),
    ];
    let Some(inner) = depth.checked_sub(1).map(steps) else {
        return leaf.boxed();
    };
    let block = || collection::vec(inner.clone(), 0..3);
    let setback = select(&[Setback::ToolError, Setback::WrongType][..]);
    prop_oneof![
        9 => leaf,
        1 => (setback, kill(), block()).prop_map(|(setback, kill, backup)| Step::Fallback(setback, kill, backup)),
        1 => (bool::ANY, block()).prop_map(|(holds, steps)| Step::If(holds, steps)),
        1 => block().prop_map(Step::Apply),
        2 => collection::vec(block(), 2..4).prop_map(Step::Par),
        1 => (kill(), block()).prop_map(|(kill, steps)| Step::Run(kill, steps)),
    ]
    .boxed()
}
