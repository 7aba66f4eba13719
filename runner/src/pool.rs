//! Spreading work over threads.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use harnesscheck_corpus::Case;
use harnesscheck_engine::{Candidate, Job, Spares};

use crate::families::FAMILIES;

/// How many cases may wait on the clock beside the jobs. They use no processor meanwhile.
pub(crate) const WAITING_JOBS: usize = 6;

/// Maps `cases` on jobs, in no set order. With one job, only one adapter runs at a time.
pub(crate) fn run_cases<'a, R: Send>(
    cases: &[&'a Case],
    jobs: usize,
    candidate: &Candidate,
    work: impl Fn(&mut Job<'_>, &'a Case) -> R + Sync,
) -> Vec<R> {
    // The long ones go first, so that no job is left to finish alone. The files take turns, so that a
    // fault in many cases running says something about all of them.
    let (mut cases, mut seen) = (cases.to_vec(), BTreeMap::<&str, usize>::new());
    cases.sort_by_cached_key(|case| {
        let place_in_file = seen.entry(&case.file).or_default();
        *place_in_file += 1;
        (Reverse((case.waits(), case.kills())), *place_in_file)
    });
    let (waiting, busy) =
        cases.split_at(cases.partition_point(|case| jobs > 1 && !case.waits().is_zero()));
    let spares = Spares::new(candidate, jobs.min(cases.len()));
    let run = |(): &mut (), (cases, jobs): &(&[&'a Case], usize)| {
        map(
            cases,
            *jobs,
            || Job::new(candidate, FAMILIES).with_spares(&spares),
            |job, case| work(job, case),
        )
    };
    map(&[(waiting, WAITING_JOBS), (busy, jobs)], 2, || (), run)
        .into_iter()
        .flatten()
        .collect()
}

/// Maps `items` on up to `jobs` threads, starting them in order. Each thread has a state of its own.
pub(crate) fn map<'a, T: Sync, S, R: Send>(
    items: &'a [T],
    jobs: usize,
    new_state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &'a T) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut state = new_state();
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        Vec::from_iter(taken.map_while(|index| Some((index, work(&mut state, items.get(index)?)))))
    };
    let mut results: Vec<(usize, R)> = thread::scope(|scope| {
        let threads: Vec<_> = (0..jobs.min(items.len()))
            .map(|_| scope.spawn(worker))
            .collect();
        let results = threads.into_iter().map(|thread| {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        results.flatten().collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
